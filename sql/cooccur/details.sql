-- One row a set, with when and where it met.
WITH described AS (
    SELECT
        sets.itemset_id,
        slot_counts.slots,
        day_counts.days,
        set_times.first_ts,
        set_times.last_ts,
        cell_centres.lon,
        cell_centres.lat,
        coalesce(together.instances, 0) / sets.count AS together_share
    FROM numbered_itemsets AS sets
    INNER JOIN slot_counts ON sets.generator = slot_counts.node
    INNER JOIN day_counts ON sets.generator = day_counts.node
    INNER JOIN set_times ON sets.itemset_id = set_times.itemset_id
    INNER JOIN main_cells ON sets.generator = main_cells.node
    INNER JOIN cell_centres ON main_cells.cell = cell_centres.cell
    LEFT JOIN together ON sets.itemset_id = together.itemset_id
)

SELECT
    itemsets.*,
    described.* EXCLUDE (itemset_id),
    row_number() OVER (
        ORDER BY
            described.days * described.together_share DESC,
            described.days DESC,
            itemsets.size DESC,
            itemsets.itemset_id ASC
    ) AS rank
FROM itemsets
INNER JOIN described ON itemsets.itemset_id = described.itemset_id
ORDER BY rank

-- One row a set, with when and where it met. Its main place is the cell with most of its instances.
WITH times AS (
    SELECT
        itemset_id,
        count(DISTINCT basket % $slots) AS slots,
        count(DISTINCT floor((basket % $slots * $slot_s + $origin_s) / 86400)) AS days,
        min(first_s) AS first_s,
        max(last_s) AS last_s,
        count(*) FILTER (WHERE is_together) / count(*) AS together_share
    FROM meetings
    GROUP BY itemset_id
),

by_cell AS (
    SELECT
        itemset_id,
        basket // $slots AS cell,
        count(*) AS instances
    FROM meetings
    GROUP BY itemset_id, basket // $slots
),

places AS (
    SELECT
        itemset_id,
        cell
    FROM by_cell
    QUALIFY row_number() OVER (PARTITION BY itemset_id ORDER BY instances DESC, cell ASC) = 1
)

SELECT
    itemsets.*,
    times.slots,
    times.days,
    make_timestamp(times.first_s * 1000000) AS first_ts,
    make_timestamp(times.last_s * 1000000) AS last_ts,
    cell_centres.lon,
    cell_centres.lat,
    times.together_share,
    row_number() OVER (
        ORDER BY times.days * times.together_share DESC, times.days DESC, itemsets.size DESC, itemsets.itemset_id ASC
    ) AS rank
FROM itemsets
INNER JOIN times ON itemsets.itemset_id = times.itemset_id
INNER JOIN places ON itemsets.itemset_id = places.itemset_id
INNER JOIN cell_centres ON places.cell = cell_centres.cell
ORDER BY rank

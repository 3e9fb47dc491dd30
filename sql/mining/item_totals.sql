-- One row: how many items there are, their entries, and the highest count.
SELECT
    count(*) AS items,
    CAST(coalesce(sum(count), 0) AS BIGINT) AS entries,
    coalesce(max(count), 0) AS highest_count
FROM item_counts

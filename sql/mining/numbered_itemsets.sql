-- One row a listed set. Ids run from the most frequent.
SELECT
    row_number() OVER (ORDER BY count DESC, node ASC) AS itemset_id,
    generator,
    size,
    count,
    codes
FROM listed

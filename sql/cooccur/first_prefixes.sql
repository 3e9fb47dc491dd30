-- One row a set. Its first prefix is its first ship.
SELECT
    itemset_id,
    size,
    codes,
    CAST(codes[1] AS BIGINT) AS prefix
FROM numbered_itemsets

-- One row a set that has this member. Sets that agree up to it share a prefix, named after the first of them.
SELECT
    itemset_id,
    size,
    codes,
    prefixes.prefix * 2147483648 + codes[$member] AS extension,
    min(itemset_id) OVER (PARTITION BY prefixes.prefix, codes[$member]) AS prefix
FROM prefixes
WHERE size >= $member

-- One row a transaction that holds anything.
SELECT
    basket,
    count(*) > 1 AS has_pair
FROM entries
GROUP BY basket

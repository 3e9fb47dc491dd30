-- One row: the transactions that hold any item of a candidate.
WITH members AS (
    SELECT unnest(codes) AS code FROM wanted
)

SELECT count(DISTINCT entries.basket)
FROM entries
INNER JOIN items ON entries.item = items.item
WHERE items.code IN (SELECT members.code FROM members)

-- One row an item, with the number of transactions that hold it.
SELECT
    item,
    count(*) AS count
FROM entries
GROUP BY item

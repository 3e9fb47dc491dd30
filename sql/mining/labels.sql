-- One row: the labels of the frequent items, as a list that a code indexes.
SELECT list(label ORDER BY code) AS by_code FROM items

-- One row for each frequent item of a transaction that could hold a pair. Each item numbers its own
-- transactions, 63 to a word, and a set's bitmap uses the numbering of its first item.
WITH numbered AS (
    SELECT
        entries.basket,
        items.code,
        CAST(row_number() OVER (PARTITION BY items.code ORDER BY entries.basket) - 1 AS INTEGER) AS place
    FROM entries
    INNER JOIN items ON entries.item = items.item
    WHERE entries.basket IN (SELECT basket_sizes.basket FROM basket_sizes WHERE basket_sizes.has_pair)
)

SELECT
    basket,
    code,
    place
FROM numbered

-- One row: the number of transactions, and whether any item belongs to none.
SELECT
    count(DISTINCT basket) AS transactions,
    bool_or(CASE WHEN basket IS NULL THEN item IS NOT NULL END) AS has_orphans
FROM basket_rows

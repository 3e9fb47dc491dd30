-- One row an item that is its own label.
SELECT
    item,
    CAST(item AS VARCHAR) AS label
FROM item_counts

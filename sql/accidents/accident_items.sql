-- One row an item, with the number of records that hold it.
SELECT
    pattern_items.item,
    pattern_items.kind,
    pattern_items.attribute,
    CAST(sum(patterns.records) AS BIGINT) AS records
FROM pattern_items
INNER JOIN patterns ON pattern_items.pattern = patterns.pattern
GROUP BY ALL
ORDER BY pattern_items.kind, pattern_items.attribute, pattern_items.item

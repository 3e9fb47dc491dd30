-- One row a frequent item. Codes run from the rarest, which keeps the bitmaps of every set short.
SELECT
    counts.item,
    labels.label,
    counts.count,
    CAST(row_number() OVER (ORDER BY counts.count, labels.label) AS INTEGER) AS code,
    CAST(row_number() OVER (ORDER BY labels.label) AS INTEGER) AS label_rank
FROM item_counts AS counts
INNER JOIN item_labels AS labels ON counts.item = labels.item
WHERE counts.count >= $min_count

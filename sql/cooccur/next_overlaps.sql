-- One row a span of moments that the ships of a prefix share in an instance. With one key made of both
-- sides, the join on time has to come first, and it leaves far fewer rows than the other would.
SELECT
    prefixes.prefix,
    stays.code,
    spans.basket,
    greatest(spans.from_s, stays.from_s) AS from_s,
    least(spans.to_s, stays.to_s) AS to_s
FROM shared_spans AS spans
INNER JOIN stays
    ON
        spans.basket = stays.basket AND spans.code < stays.code
        AND spans.from_s <= stays.to_s AND spans.to_s >= stays.from_s
INNER JOIN prefixes ON spans.prefix * 2147483648 + stays.code = prefixes.extension
WHERE prefixes.itemset_id = prefixes.prefix

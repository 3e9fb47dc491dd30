-- One row a span of moments of one ship in an instance.
SELECT
    CAST(code AS BIGINT) AS prefix,
    code,
    basket,
    from_s,
    to_s
FROM stays

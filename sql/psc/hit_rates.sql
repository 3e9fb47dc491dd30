-- One row a method and list length, against always suggesting the commonest items not yet found.
SELECT
    h.method,
    h.top,
    h.cases,
    h.hits,
    h.hits / h.cases AS hit_rate,
    h.hits / nullif(commonest.hits, 0) AS times_commonest
FROM hits AS h
INNER JOIN hits AS commonest ON h.top = commonest.top AND commonest.method = 'commonest'

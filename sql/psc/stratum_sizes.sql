-- One row a stratum, from the largest.
SELECT
    stratum,
    count(*) AS inspections
FROM strata
GROUP BY stratum
ORDER BY inspections DESC, stratum ASC

-- The commonest codes, for the printout.
SELECT
    c.code,
    c.name,
    c.category_name,
    count(*) AS deficiencies
FROM loaded_deficiencies AS d
INNER JOIN loaded_codes AS c ON d.code = c.code
GROUP BY c.code, c.name, c.category_name
ORDER BY deficiencies DESC, c.code ASC
LIMIT 10

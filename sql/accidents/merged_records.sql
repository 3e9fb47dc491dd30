-- One row an accident, with the worst severity of its rows.
SELECT
    given.accident_id,
    CAST(max(scale.severity) AS INTEGER) AS severity,
    arg_max(scale.severity_name, scale.severity) AS severity_name,
    count(DISTINCT scale.severity) > 1 AS rows_disagree
FROM accident_rows AS given
LEFT JOIN severity_scale AS scale ON given.severity_text = scale.severity_text
GROUP BY given.accident_id

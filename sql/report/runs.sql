-- One row a run whose results stand. Loads add to each other; any other run replaces the one before.
SELECT
    command,
    finished_ts,
    parameters,
    inputs,
    summary,
    version
FROM runs
QUALIFY
    command LIKE 'load %'
    OR row_number() OVER (PARTITION BY command ORDER BY finished_ts DESC, run_id DESC) = 1
ORDER BY finished_ts, run_id

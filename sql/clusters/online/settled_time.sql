-- One row: the time of the last final step.
SELECT utc_time($settled_s) AS ts

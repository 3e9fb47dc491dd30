-- A ship with one spelling of its details, and when it was first and last heard so.
SELECT
    ship,
    name,
    imo,
    call_sign,
    ship_type,
    min(ts) AS first_ts,
    max(ts) AS last_ts
FROM named_rows
WHERE ts IS NULL OR ts BETWEEN TIMESTAMP '0001-01-01' AND TIMESTAMP '9999-12-31'
GROUP BY ship, name, imo, call_sign, ship_type

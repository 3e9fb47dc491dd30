-- A row of a list of ports, with the reason to reject it, if any.
SELECT
    *,
    CASE
        WHEN lon IS NULL OR lat IS NULL THEN 'no position'
        WHEN abs(lon) > 180 OR abs(lat) > 90 THEN 'position out of range'
        WHEN port IS NULL THEN 'no name'
    END AS reason
FROM port_values

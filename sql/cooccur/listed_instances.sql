-- One row for each set or rule and each instance of it.
SELECT
    listed.* EXCLUDE (transaction_id),
    listed.transaction_id AS instance_id,
    make_timestamp((listed.transaction_id % $slots * $slot_s + $origin_s) * 1000000) AS slot_ts,
    cell_centres.lon,
    cell_centres.lat
FROM listed_transactions AS listed
INNER JOIN cell_centres ON listed.transaction_id // $slots = cell_centres.cell
ORDER BY ALL

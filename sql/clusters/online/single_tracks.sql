-- Without cleaning, every id is one track.
SELECT
    ship AS track,
    vessel_id AS shared_id,
    1 AS track_no,
    vessel_id
FROM raw_ships

-- Where each track of an id was last seen by an earlier online run. A batch run has no such row.
SELECT
    ship,
    1 AS track_no,
    epoch_s,
    lon,
    lat
FROM hops
WHERE FALSE

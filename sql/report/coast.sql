-- Cuts the shipped outlines of the land to a box.
-- inputs: none
-- outputs: corners
-- portable: no

-- step: corners (view). The corners of the rings that reach into the box, in the file's order. Those outside
-- are
-- pressed onto its border, which leaves the inside as it is.
SELECT
    ring,
    greatest(least(lon_e4 / 1e4, $east), $west) AS lon,
    greatest(least(lat_e4 / 1e4, $north), $south) AS lat
FROM read_parquet($land)
WHERE
    east_e4 > CAST($west * 1e4 AS INTEGER)
    AND west_e4 < CAST($east * 1e4 AS INTEGER)
    AND north_e4 > CAST($south * 1e4 AS INTEGER)
    AND south_e4 < CAST($north * 1e4 AS INTEGER);

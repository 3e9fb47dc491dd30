-- One row: the bounds of nearly all positions, with longitude counted east from the seam.
SELECT
    quantile_disc((lon - $seam + 720) % 360 + $seam, $shares) AS lon,
    quantile_disc(lat, $shares) AS lat
FROM stored_positions
-- Receivers without a fix send (0, 0).
WHERE lon != 0 OR lat != 0

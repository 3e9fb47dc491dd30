-- A port that may be in reach of the box, with its reach in degrees of longitude.
WITH spans AS (
    SELECT
        *,
        CASE
            WHEN abs(lat) + $reach_deg >= 90 THEN 180
            ELSE least(180, $reach_deg / cos(radians(abs(lat) + $reach_deg)))
        END AS reach_lon
    FROM ports
    WHERE $reach_deg > 0 AND lat BETWEEN $south - $reach_deg AND $north + $reach_deg
)

SELECT * FROM spans
-- In a wider box, a track may pass the short way round, outside it.
WHERE $east - $west >= 180 OR abs(wrapped_deg(lon - ($east + $west) / 2)) <= ($east - $west) / 2 + reach_lon

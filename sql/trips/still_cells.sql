-- A cell in which enough ships have each lain still for long enough, at the mean of their places.
-- A hop counts if the ship ends it still and close to where it began, so a night with AIS off counts too.
WITH still AS (
    SELECT
        *,
        floor((lat + 90) / $cell_deg) AS cell_row
    FROM positions
    WHERE speed_kn < $still_kn AND hop_s > 0 AND hop_m < $cell_m
),

stays AS (
    SELECT
        ship,
        cell_row,
        floor((lon + 180) * cos(radians((cell_row + 0.5e0) * $cell_deg - 90)) / $cell_deg) AS cell_column,
        -- Whole numbers add up the same in any order.
        floor(sum(CAST(floor(lon * 1e6) AS BIGINT)) / count(*)) AS lon_e6,
        floor(sum(CAST(floor(lat * 1e6) AS BIGINT)) / count(*)) AS lat_e6
    FROM still
    GROUP BY ALL
    HAVING sum(hop_s) >= $min_stay_s
)

SELECT
    round(avg(lon_e6) / 1e6, 5) AS lon,
    round(avg(lat_e6) / 1e6, 5) AS lat,
    count(*) AS ships
FROM stays
GROUP BY cell_row, cell_column
HAVING count(*) >= $min_ships

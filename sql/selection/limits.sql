-- Narrows rows down to a period or to a box on the map.
-- inputs: fixes(epoch_s), places(lon, lat)
-- outputs: fixes_in_period, places_in_box
-- portable: yes

-- step: fixes_in_period (view). The end of the period is not part of it.
SELECT * FROM {fixes}
WHERE epoch_s >= $start_s AND epoch_s < $end_s;

-- step: places_in_box (view). A box whose west edge is greater than its east edge crosses 180 degrees.
SELECT * FROM {places}
WHERE
    lat BETWEEN $south_deg AND $north_deg
    AND (
        lon BETWEEN $west_deg AND $east_deg
        OR ($west_deg > $east_deg AND (lon >= $west_deg OR lon <= $east_deg))
    );

-- A position that is not stored yet.
SELECT given.*
FROM given_positions AS given
ANTI JOIN earlier_positions AS earlier
    ON
        given.vessel_id = earlier.vessel_id
        AND given.ts = earlier.ts
        AND given.lon = earlier.lon
        AND given.lat = earlier.lat

-- One row: whether any stored position has a speed, and any stored ship a detail.
SELECT
    exists(
        SELECT 1 FROM ais_rows
        WHERE sog IS NOT NULL
    ) AS has_sog,
    exists(
        SELECT 1 FROM ais_identities
        WHERE coalesce(name, imo, ship_type) IS NOT NULL
    ) AS has_details

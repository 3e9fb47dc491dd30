-- instance_sets is one of the macros that maritime-sql keeps in the database.
-- depends_on: {{ source('ais', 'positions') }}
SELECT
    CAST(slot_ts AS DATE) AS day,
    lon,
    lat,
    size AS ships
FROM instance_sets('ais.positions', side_m := 500, slot := INTERVAL 1 DAY)

-- A hull that has used an id, with its latest details and its dates. A hull is known by its IMO number, or
-- without one by its name. Rows that give neither only stretch the id's first and last dates.
WITH said AS MATERIALIZED (
    SELECT
        *,
        coalesce(last_ts, TIMESTAMP '0001-01-01') AS heard_ts
    FROM ais_sightings
),

keyed AS (
    SELECT
        *,
        coalesce(
            imo,
            CASE WHEN name IS NOT NULL THEN min(imo) OVER (PARTITION BY vessel_id, upper(name)) END,
            'named ' || upper(name)
        ) AS hull
    FROM said
),

hulls AS (
    SELECT
        vessel_id,
        hull,
        arg_max(name, (heard_ts, name)) AS name,
        min(imo) AS imo,
        arg_max(call_sign, (heard_ts, call_sign)) AS call_sign,
        arg_max(ship_type, (heard_ts, ship_type)) AS ship_type,
        min(first_ts) AS first_ts,
        max(last_ts) AS last_ts
    FROM keyed
    GROUP BY vessel_id, hull
),

named AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY vessel_id ORDER BY first_ts ASC, hull ASC) = 1 AS is_first,
        row_number() OVER (PARTITION BY vessel_id ORDER BY last_ts DESC, hull DESC) = 1 AS is_latest
    FROM hulls
    WHERE hull IS NOT NULL
),

nameless AS (
    SELECT *
    FROM hulls
    WHERE hull IS NULL
)

SELECT
    coalesce(named.vessel_id, nameless.vessel_id) AS vessel_id,
    named.name,
    named.imo,
    coalesce(named.ship_type, nameless.ship_type) AS ship_type,
    coalesce(named.call_sign, nameless.call_sign) AS call_sign,
    least(named.first_ts, CASE WHEN coalesce(named.is_first, TRUE) THEN nameless.first_ts END) AS first_ts,
    greatest(named.last_ts, CASE WHEN coalesce(named.is_latest, TRUE) THEN nameless.last_ts END) AS last_ts,
    coalesce(named.is_latest, TRUE) AS is_latest
FROM named
FULL JOIN nameless ON named.vessel_id = nameless.vessel_id

WITH sailed AS (
    SELECT
        vessel_id,
        count(*) AS trips,
        sum(distance_m) / 1852 AS distance_nmi
    FROM {{ source('trips', 'trips') }}
    GROUP BY vessel_id
),

company AS (
    SELECT
        vessel_id,
        count(*) AS partners
    FROM {{ ref('regular_partners') }}
    GROUP BY vessel_id
)

SELECT
    vessels.vessel_id,
    vessels.name,
    vessels.ship_type,
    coalesce(sailed.trips, 0) AS trips,
    coalesce(sailed.distance_nmi, 0) AS distance_nmi,
    coalesce(company.partners, 0) AS partners
FROM {{ source('trips', 'vessels') }} AS vessels
LEFT JOIN sailed ON vessels.vessel_id = sailed.vessel_id
LEFT JOIN company ON vessels.vessel_id = company.vessel_id

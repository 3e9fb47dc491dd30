-- Joins the ships that habitually sail together into fleets, which are the connected components of such
-- pairs.
-- inputs: sailing(track_a, track_b, day, word, bits), under_way(track_no, under_way_s),
--     vessels(track_no, vessel_id, name, station)
-- outputs: fleets
-- portable: no

-- step: partners. One row per ship and habitual partner. Gear and tenders belong to a ship, not to a fleet.
WITH ships AS (
    SELECT under_way.*
    FROM {under_way}
    INNER JOIN {vessels} ON under_way.track_no = vessels.track_no
    WHERE vessels.station IN ('ship', 'unknown')
),

pairs AS (
    SELECT
        track_a,
        track_b,
        CAST(sum(bit_count(bits)) AS BIGINT) * $step_s AS sailed_s
    FROM {sailing}
    GROUP BY track_a, track_b
    HAVING count(DISTINCT day) >= $least_days
)

SELECT
    unnest([pairs.track_a, pairs.track_b]) AS track_no,
    unnest([pairs.track_b, pairs.track_a]) AS partner,
    pairs.sailed_s,
    unnest([pairs.sailed_s / a.under_way_s, pairs.sailed_s / b.under_way_s]) AS sailed_share
FROM pairs
INNER JOIN ships AS a ON pairs.track_a = a.track_no
INNER JOIN ships AS b ON pairs.track_b = b.track_no
WHERE pairs.sailed_s >= $least_share * greatest(a.under_way_s, b.under_way_s);

-- step: components. One row per ship with a partner, and the first ship of its component.
WITH RECURSIVE reached AS (
    SELECT
        track_no,
        track_no AS first_track_no
    FROM {partners}
    GROUP BY track_no
    HAVING track_no < min(partner)
    UNION
    SELECT
        partners.partner AS track_no,
        reached.first_track_no
    FROM reached
    INNER JOIN {partners} ON reached.track_no = partners.track_no
    WHERE reached.first_track_no < partners.partner
)

SELECT
    track_no,
    min(first_track_no) AS first_track_no
FROM reached
GROUP BY track_no;

-- step: fleets. One row per ship of a fleet, with its time beside its main partner. Ids run from the fleet
-- whose ships spent most time together.
WITH members AS (
    SELECT
        components.track_no,
        components.first_track_no,
        max(partners.sailed_s) AS sailed_s,
        max(partners.sailed_share) AS sailed_share,
        sum(max(partners.sailed_s)) OVER (PARTITION BY components.first_track_no) AS fleet_s
    FROM {components}
    INNER JOIN {partners} ON components.track_no = partners.track_no
    GROUP BY components.track_no, components.first_track_no
)

SELECT
    dense_rank() OVER (ORDER BY members.fleet_s DESC, members.first_track_no ASC) AS fleet_id,
    vessels.vessel_id,
    vessels.name,
    members.sailed_s,
    members.sailed_share
FROM members
INNER JOIN {vessels} ON members.track_no = vessels.track_no
ORDER BY fleet_id, vessels.vessel_id;

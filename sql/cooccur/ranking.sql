-- Ranks the sets by how much their ships sailed together.
-- inputs: numbered(itemset_id, size, codes), items(item, code, label), vessels(track_no, station),
--     sailing(track_a, track_b, day, word, bits), fleets(fleet_id, vessel_id),
--     details(itemset_id, days, together_share)
-- outputs: ranked
-- portable: yes

-- step: members. One row per ship of a listed set.
WITH unnested AS (
    SELECT
        itemset_id,
        size,
        unnest(codes) AS code
    FROM {numbered}
)

SELECT
    unnested.itemset_id,
    unnested.size,
    items.item AS track_no,
    vessels.station NOT IN ('ship', 'unknown') AS is_gear,
    fleets.fleet_id
FROM unnested
INNER JOIN {items} ON unnested.code = items.code
INNER JOIN {vessels} ON items.item = vessels.track_no
LEFT JOIN {fleets} ON items.label = fleets.vessel_id;

-- step: member_pairs. One row per two ships of a listed set.
SELECT
    a.itemset_id,
    a.size,
    a.track_no AS track_a,
    b.track_no AS track_b
FROM {members} AS a
INNER JOIN {members} AS b ON a.itemset_id = b.itemset_id AND a.track_no < b.track_no;

-- step: sailed. One row per set whose ships sailed some leg all together: the intersection of its pairs'
-- bitmaps.
WITH complete AS (
    SELECT member_pairs.itemset_id
    FROM {member_pairs}
    SEMI JOIN {sailing} ON member_pairs.track_a = sailing.track_a AND member_pairs.track_b = sailing.track_b
    GROUP BY member_pairs.itemset_id, member_pairs.size
    HAVING 2 * count(*) = member_pairs.size * (member_pairs.size - 1)
),

words AS (
    SELECT
        member_pairs.itemset_id,
        sailing.day,
        bit_and(sailing.bits) AS bits
    FROM {member_pairs}
    INNER JOIN complete ON member_pairs.itemset_id = complete.itemset_id
    INNER JOIN {sailing} ON member_pairs.track_a = sailing.track_a AND member_pairs.track_b = sailing.track_b
    GROUP BY member_pairs.itemset_id, member_pairs.size, sailing.day, sailing.word
    HAVING 2 * count(*) = member_pairs.size * (member_pairs.size - 1)
)

SELECT
    itemset_id,
    CAST(sum(bit_count(bits)) AS BIGINT) * $step_s AS sailed_s,
    count(DISTINCT day) AS sailed_days
FROM words
WHERE bits != 0
GROUP BY itemset_id;

-- step: scored. One row per set, with its place by merit. The time counts once for each ship after the first,
-- so that three ships that mostly sail together come before any two of them.
WITH kinds AS (
    SELECT
        itemset_id,
        size,
        bool_or(is_gear) AS has_gear,
        CASE WHEN count(fleet_id) = size AND min(fleet_id) = max(fleet_id) THEN min(fleet_id) END AS fleet_id
    FROM {members}
    GROUP BY itemset_id, size
)

SELECT
    details.*,
    coalesce(sailed.sailed_s, 0) AS sailed_s,
    coalesce(sailed.sailed_days, 0) AS sailed_days,
    CASE WHEN kinds.has_gear THEN 'own gear or tender' END AS context,
    kinds.fleet_id,
    row_number() OVER (
        ORDER BY
            kinds.has_gear ASC,
            coalesce(sailed.sailed_s, 0) * (kinds.size - 1) DESC,
            details.days * details.together_share DESC,
            details.days DESC,
            kinds.size DESC,
            details.itemset_id ASC
    ) AS place
FROM {details}
INNER JOIN kinds ON details.itemset_id = kinds.itemset_id
LEFT JOIN {sailed} ON details.itemset_id = sailed.itemset_id;

-- step: variants. One row per set that has two ships in common with a better set, or lies in the same fleet.
WITH placed AS (
    SELECT
        member_pairs.track_a,
        member_pairs.track_b,
        scored.place
    FROM {member_pairs}
    INNER JOIN {scored} ON member_pairs.itemset_id = scored.itemset_id
),

best_of_pairs AS (
    SELECT
        track_a,
        track_b,
        min(place) AS place
    FROM placed
    GROUP BY track_a, track_b
)

SELECT placed.place
FROM placed
INNER JOIN best_of_pairs AS best
    ON placed.track_a = best.track_a AND placed.track_b = best.track_b AND placed.place > best.place
UNION
SELECT place
FROM {scored}
WHERE fleet_id IS NOT NULL
QUALIFY place > min(place) OVER (PARTITION BY fleet_id);

-- step: ranked. One row per set. Ships that sailed together come first, and variants after the sets that they
-- vary.
SELECT
    scored.* EXCLUDE (place, sailed_s, sailed_days, context, fleet_id),
    row_number() OVER (
        ORDER BY scored.context IS NOT NULL, scored.sailed_s = 0, variants.place IS NOT NULL, scored.place
    ) AS rank,
    scored.sailed_s,
    scored.sailed_days,
    scored.context,
    scored.fleet_id,
    variants.place IS NOT NULL AS is_variant
FROM {scored}
LEFT JOIN {variants} ON scored.place = variants.place;

-- One row for each ship that `cooccur` listed in a set with this one: `vessel_id, name, ship_type, instances,
-- share`. `instances` is the count of their commonest set, and `share` its part of all this ship's instances.
-- Example: FROM companions('338203434')
CREATE OR REPLACE MACRO companions(ship) AS TABLE
    WITH pairs AS (
        SELECT
            itemsets.count,
            unnest(itemsets.items) AS companion
        FROM cooccur.itemsets
        WHERE list_contains(itemsets.items, cast(ship AS varchar))
    )

    SELECT
        ships.vessel_id,
        ships.name,
        ships.ship_type,
        max(pairs.count) AS instances,
        max(pairs.count / own.instances) AS share
    FROM pairs
    INNER JOIN cooccur.ships ON pairs.companion = ships.vessel_id
    INNER JOIN cooccur.ships AS own ON own.vessel_id = cast(ship AS varchar)
    WHERE ships.vessel_id <> own.vessel_id
    GROUP BY ships.vessel_id, ships.name, ships.ship_type
    ORDER BY max(pairs.count) DESC, ships.vessel_id ASC

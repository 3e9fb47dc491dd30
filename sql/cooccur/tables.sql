-- The tables of `cooccur` as users see them.
-- inputs: mined_itemsets(itemset_id, items), ranked(itemset_id, rank),
--     chosen_itemsets(itemset_id, size, items), itemset_items(itemset_id, item),
--     rules(rule_id, antecedent, consequent), rule_items(rule_id, item), items(item, code, label, count),
--     vessels(track_no, name, imo, ship_type, station), shared(basket, code), cell_centres(cell, lon, lat),
--     listed(transaction_id), slot_totals(slot, ships, instances), fleets(fleet_id, vessel_id),
--     vessel_ids(vessel_id)
-- outputs: itemsets, set_members, rule_members, chosen_fleets, ships, instances, listed_instances, slots,
--     ship_supports, top_sets_by_size, top_rules_by_size, company
-- portable: yes

-- step: keyed (view). One row per set, with a key that depends on its ships alone.
SELECT
    *,
    content_key(array_to_string(items, chr(31))) AS key
FROM {mined_itemsets};

-- step: itemsets (view, unless ranked). The sets without details.
SELECT * FROM {keyed};

-- step: itemsets (when ranked). The sets with their details, best first.
SELECT
    keyed.* EXCLUDE (key),
    ranked.* EXCLUDE (itemset_id),
    keyed.key
FROM {keyed}
INNER JOIN {ranked} ON keyed.itemset_id = ranked.itemset_id
ORDER BY ranked.rank;

-- step: set_members (view). One row per ship of a set, by which a choice of ships selects.
SELECT
    itemset_id,
    item AS vessel_id
FROM {itemset_items};

-- step: rule_members (view). The same for rules.
SELECT
    rule_id,
    item AS vessel_id
FROM {rule_items};

-- step: chosen_fleets (view). The whole fleets of the chosen ships.
WITH own AS (
    SELECT fleets.fleet_id FROM {fleets}
    SEMI JOIN {vessel_ids} ON fleets.vessel_id = vessel_ids.vessel_id
)

SELECT * FROM {fleets}
WHERE fleet_id IN (SELECT own.fleet_id FROM own)
ORDER BY fleet_id, vessel_id;

-- step: ships. One row per ship in some set.
SELECT
    items.label AS vessel_id,
    vessels.name,
    vessels.imo,
    vessels.ship_type,
    items.count AS instances,
    vessels.station
FROM {items}
INNER JOIN {vessels} ON items.item = vessels.track_no
WHERE items.label IN (SELECT itemset_items.item FROM {itemset_items})
ORDER BY items.label;

-- step: instances (view). One row per instance of two or more ships, and ship in it that is in some set.
WITH listed_ships AS (
    SELECT
        items.code,
        items.item AS track_no,
        items.label AS vessel_id
    FROM {items}
    INNER JOIN {ships} ON items.label = ships.vessel_id
)

SELECT
    shared.basket AS instance_id,
    utc_time(shared.basket % $n_slots * $slot_s + $origin_s) AS slot_ts,
    cell_centres.lon,
    cell_centres.lat,
    listed_ships.vessel_id
FROM {shared}
INNER JOIN listed_ships ON shared.code = listed_ships.code
INNER JOIN {cell_centres} ON shared.basket // $n_slots = cell_centres.cell
ORDER BY shared.basket, listed_ships.track_no;

-- step: listed_instances (view). One row per set or rule and instance of it.
SELECT
    listed.* EXCLUDE (transaction_id),
    listed.transaction_id AS instance_id,
    utc_time(listed.transaction_id % $n_slots * $slot_s + $origin_s) AS slot_ts,
    cell_centres.lon,
    cell_centres.lat
FROM {listed}
INNER JOIN {cell_centres} ON listed.transaction_id // $n_slots = cell_centres.cell
ORDER BY ALL;

-- step: slots (view). One row per slot with a ship in it: the layers of the paper's Figure 2.
SELECT
    utc_time(slot * $slot_s + $origin_s) AS slot_ts,
    ships,
    instances,
    shared_instances
FROM {slot_totals}
ORDER BY slot;

-- step: ship_supports (view). One row per ship, from the most frequent: the paper's Figure 3.
SELECT
    row_number() OVER (ORDER BY count DESC, label ASC) AS rank,
    label AS vessel_id,
    count,
    count / $transactions AS support
FROM {items}
ORDER BY rank;

-- step: top_sets_by_size. The two most frequent sets of each size: the paper's Table 2.
WITH best AS (
    SELECT itemset_id FROM {chosen_itemsets}
    QUALIFY row_number() OVER (PARTITION BY size ORDER BY itemset_id) <= 2
)

SELECT
    size,
    itemset_id,
    items,
    count,
    support
FROM {chosen_itemsets}
WHERE itemset_id IN (SELECT best.itemset_id FROM best)
ORDER BY size, itemset_id;

-- step: top_rules_by_size. The most confident rule of each size and number of ships on the right: its Table
-- 3.
WITH best AS (
    SELECT min(rule_id) AS rule_id FROM {rules}
    GROUP BY len(antecedent), len(consequent)
)

SELECT
    len(antecedent) + len(consequent) AS size,
    rule_id,
    antecedent,
    consequent,
    count,
    confidence
FROM {rules}
WHERE rule_id IN (SELECT best.rule_id FROM best)
ORDER BY size, rule_id;

-- step: company (view). One row: what the summary says of the ranked sets and the fleets.
SELECT
    count(*) FILTER (WHERE sailed_s > 0 AND context IS NULL) AS sailing_sets,
    count(context) AS gear_sets,
    count(*) FILTER (WHERE is_variant) AS variants,
    (SELECT count(DISTINCT fleets.fleet_id) FROM {fleets}) AS fleets,
    (SELECT count(*) FROM {fleets}) AS fleet_ships
FROM {chosen_itemsets};

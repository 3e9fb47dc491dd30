-- One row a generator, with the distinct days on which its slots start.
SELECT
    node,
    count(DISTINCT floor((basket % $slots * $slot_s + $origin_s) / 86400)) AS days
FROM wanted_baskets
GROUP BY node

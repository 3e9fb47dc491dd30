-- One row: the most distinct slots of any set that is frequent enough.
SELECT coalesce(max(slots), 0)
FROM (
    SELECT count(DISTINCT basket % $slots) AS slots
    FROM wanted_baskets
    GROUP BY node
) AS by_set

-- One row: how many groups there are of each kind.
SELECT
    count(*) FILTER (WHERE kind = 'clique') AS flocks,
    count(*) FILTER (WHERE kind = 'connected') AS convoys,
    max(size) AS largest
FROM clusters.groups

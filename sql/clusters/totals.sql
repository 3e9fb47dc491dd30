-- One row: the groups of each kind, the largest, and those that may still change.
SELECT
    count(CASE WHEN kind = 'clique' THEN 1 END) AS flocks,
    count(CASE WHEN kind = 'connected' THEN 1 END) AS convoys,
    max(size) AS largest,
    count(CASE WHEN is_open THEN 1 END) AS still_open
FROM described_groups

-- One row: the candidates of the next level, and the most children of one set.
SELECT
    CAST(coalesce(sum(children * (children - 1) // 2), 0) AS BIGINT) AS candidates,
    coalesce(max(children), 0) AS most_children
FROM families

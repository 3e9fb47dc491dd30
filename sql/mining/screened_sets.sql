-- One row a set whose transactions passed the analysis's own test.
SELECT *
FROM eligible_before
WHERE generator IN (SELECT passing.node FROM passing)

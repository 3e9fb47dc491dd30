-- One row a set that the search kept; the others are only there to measure rules.
SELECT sets.*
FROM sets
INNER JOIN kept ON sets.codes = kept.codes

-- Every group so far: those that have ended for good, and those that may still change.
SELECT * FROM clusters_state.ended
UNION ALL
SELECT * FROM unsettled

-- An id that more than one ship uses.
SELECT ship FROM verdicts
WHERE is_other_ship AND reason IS NULL AND epoch_s > $settled_s
UNION
SELECT ship FROM earlier_tracks
WHERE track_no > 1

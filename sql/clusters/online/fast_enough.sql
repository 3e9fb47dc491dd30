-- A measured group from a range of numbers that is fast enough to be kept.
SELECT * EXCLUDE (group_no) FROM candidates
WHERE group_no >= $first_no AND group_no < $stop_no AND coalesce(mean_speed_kn, 0) >= $min_speed_kn

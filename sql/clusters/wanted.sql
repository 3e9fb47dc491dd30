-- A group that meets the run's own thresholds, where a sweep has searched more widely.
SELECT * FROM travelled
WHERE
    level = $level AND size >= $min_size AND duration_s >= $min_duration_s
    AND coalesce(mean_speed_kn, 0) >= $min_speed_kn

-- What an event says of a measured group. Its place is where it was last.
SELECT
    kind,
    members,
    start_step,
    end_step,
    distance_m,
    mean_speed_kn,
    list_sort(path)[-1].lon AS lon,
    list_sort(path)[-1].lat AS lat
FROM candidates
ORDER BY group_no

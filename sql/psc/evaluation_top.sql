-- The evaluation, rounded for the printout.
SELECT
    top,
    method,
    hits,
    round(hit_rate, 3) AS hit_rate,
    printf('%.3f to %.3f', hit_rate_low, hit_rate_high) AS hit_rate_95,
    round(times_commonest, 2) AS times_commonest
FROM evaluation

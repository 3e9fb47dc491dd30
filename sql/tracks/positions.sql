-- A position with its speed: as reported, else as its hop implies. A track's first fix has the hop to the
-- next one, with hop_s below zero.
SELECT
    ship,
    epoch_s,
    lon,
    lat,
    coalesce(sog, hop_m / abs(hop_s) / $knot_m_per_s) AS speed_kn,
    hop_m,
    hop_s
FROM kept_hops

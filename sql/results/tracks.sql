-- Shows the cleaned fixes as users read them in `ais.tracks`.
-- A database keeps this step as the definition of a view, so it calls no macro and suits DuckDB 1.x.
-- inputs: linked(track_no, epoch_s, lon, lat, sog, cog, link_s, link_mm), vessels(track_no, vessel_id, transmitter_no)
-- outputs: tracks
-- portable: no

-- step: tracks (view). One row per cleaned fix.
SELECT
    vessels.vessel_id,
    make_timestamp(linked.epoch_s * 1000000) AS ts,
    linked.lon,
    linked.lat,
    round(coalesce(linked.sog, linked.link_mm / 1e3 / nullif(abs(linked.link_s), 0) / $knot_m_per_s), 2) AS speed_kn,
    linked.cog,
    vessels.transmitter_no AS track_no
FROM {linked}
INNER JOIN {vessels} ON linked.track_no = vessels.track_no;

-- A position with its port and zone in one number, which keeps the sort that follows narrow.
-- Zone 2 is inside a port, 1 on the rim that a ship must cross to leave, and 0 at sea.
SELECT
    ship,
    epoch_s,
    lon,
    lat,
    CASE
        WHEN port_chord_m <= $entry_chord_m THEN port_no * 4 + 2
        WHEN port_chord_m <= $exit_chord_m THEN port_no * 4 + 1
        ELSE 0
    END AS port_and_zone
FROM near_ports

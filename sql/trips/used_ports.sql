-- A listed port or an anchorage. Given to --ports, these rows make another run see the same ports.
SELECT
    port,
    lon,
    lat
FROM ports
ORDER BY port_no

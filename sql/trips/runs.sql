-- A stay in port or at sea. A stay in port is named after the port that is nearest for most of its fixes.
-- In an online run, a track's first stay goes on from where the earlier runs left it.
WITH spans AS (
    SELECT
        ship,
        run_fix_no AS first_fix_no,
        in_port,
        max(last_fix_no) AS last_fix_no,
        min(start_s) AS start_s,
        max(end_s) AS end_s,
        bool_or(follows_on) AS follows_on
    FROM legs
    GROUP BY ALL
),

main_ports AS (
    SELECT
        legs.ship,
        legs.run_fix_no,
        ports.port
    FROM legs
    INNER JOIN ports ON legs.port_no = ports.port_no
    WHERE legs.in_port
    GROUP BY legs.ship, legs.run_fix_no, ports.port
    QUALIFY
        row_number() OVER (
            PARTITION BY legs.ship, legs.run_fix_no
            ORDER BY sum(legs.last_fix_no - legs.first_fix_no + 1) DESC, ports.port ASC
        ) = 1
),

linked AS (
    SELECT
        spans.*,
        main_ports.port,
        CASE WHEN spans.follows_on THEN lag(main_ports.port) OVER track END AS origin,
        CASE WHEN lead(spans.follows_on) OVER track THEN lead(main_ports.port) OVER track END AS destination
    FROM spans
    LEFT JOIN main_ports ON spans.ship = main_ports.ship AND spans.first_fix_no = main_ports.run_fix_no
    WINDOW track AS (PARTITION BY spans.ship ORDER BY spans.first_fix_no)
),

continued AS (
    SELECT
        linked.ship,
        linked.in_port,
        linked.first_fix_no,
        linked.last_fix_no,
        coalesce(earlier.start_s, linked.start_s) AS start_s,
        linked.end_s,
        CAST(linked.last_fix_no - linked.first_fix_no AS BIGINT)
        + coalesce(earlier.n_positions, 1) AS n_positions,
        linked.port,
        linked.origin,
        linked.destination,
        coalesce(earlier.is_from_port, linked.origin IS NOT NULL) AS is_from_port
    FROM linked
    LEFT JOIN earlier_runs AS earlier ON linked.ship = earlier.ship AND linked.first_fix_no = 1
)

SELECT
    *,
    CASE
        WHEN in_port OR n_positions < 3 THEN NULL
        WHEN is_from_port AND destination IS NOT NULL THEN 'C1'
        WHEN is_from_port THEN 'C2'
        WHEN destination IS NOT NULL THEN 'C3'
        ELSE 'C4'
    END AS class
FROM continued

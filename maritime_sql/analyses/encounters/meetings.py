"""From cleaned tracks to encounters, each with its ordinary explanation if it has one."""

from typing import Any, NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.options.encounters import EncountersOptions
from maritime_sql.options.trips import Clock
from maritime_sql.tracks.close_pairs import close_pairs, place_tracks, with_extent
from maritime_sql.tracks.coast import shore_distances
from maritime_sql.tracks.ports import nearest_ports, ports_in_reach
from maritime_sql.tracks.prepare import Tracks
from maritime_sql.tracks.resampling import resample_tracks
from maritime_sql.units import KNOT_M_PER_S, NAUTICAL_MILE_M, duration_s, length_m

_KEPT_REACH_M = 500.0
"""A store keeps the ticks at which ships were this near, which serve any shorter --distance too."""
_LONGEST_BURST_S = 1800
"""Faster movement that is over this soon does not end an encounter."""
_COMPANY_M = NAUTICAL_MILE_M
_UNDER_WAY_KN = 2
_COMPANY_ON_EITHER_SIDE_S = 3600
_COMPANY_AS_HABIT_S = 6 * 3600


class EncounterConfig(NamedTuple):
    distance_m: float
    min_duration_s: int
    max_speed_kn: float
    merge_gap_s: int
    port_distance_m: float
    shore_distance_m: float

    @classmethod
    def of(cls, options: EncountersOptions) -> "EncounterConfig":
        return cls(
            length_m(options.distance),
            duration_s(options.min_duration),
            options.median_speed,
            duration_s(options.merge_gap),
            length_m(options.port_distance),
            length_m(options.shore_distance),
        )


def find_encounters(
    runner: Runner, tracks: Tracks, ports: Table, clock: Clock, config: EncounterConfig
) -> tuple[Table, dict[str, Any]]:
    """The encounters, and facts about the search."""
    step_s = clock.step_s
    reach_m = max(config.distance_m, _KEPT_REACH_M)
    near = runner.reuse(
        "ships near each other",
        [tracks.fixes, ports],
        (clock, config.port_distance_m, reach_m),
        lambda: _paired_points(runner, tracks, ports, clock, config.port_distance_m, reach_m),
    )
    placed = with_extent(runner, near.paired_points)
    found = runner.run(
        "encounters/meetings",
        "meetings",
        "near_misses",
        points=placed.points,
        close_pairs=close_pairs(runner, placed, config.distance_m),
        step_s=step_s,
        min_ticks=-(-config.min_duration_s // step_s),
        burst_ticks=_LONGEST_BURST_S // step_s,
        slow_move_m=config.max_speed_kn * KNOT_M_PER_S * step_s,
        merge_gap_s=config.merge_gap_s,
        knot_m_per_s=KNOT_M_PER_S,
    )
    facts = near.tick_counts.record()
    if not found.meetings.count():
        facts |= found.near_misses.record()
    fixes = runner.output("encounters/context", "fixes_of_pairs", meetings=found.meetings, fixes=tracks.fixes)
    encounters = runner.output(
        "encounters/context",
        "encounters",
        meetings=found.meetings,
        ticks=resample_tracks(runner, tracks._replace(fixes=fixes), clock).materialize(),
        vessels=tracks.vessels,
        nearest_ports=nearest_ports(runner, found.meetings, ports),
        shore_distances=shore_distances(runner, found.meetings, config.shore_distance_m),
        shore_m=config.shore_distance_m,
        step_s=step_s,
        day_ticks=-(-86_400 // step_s),
        company_m=max(_COMPANY_M, config.distance_m),
        under_way_m=_UNDER_WAY_KN * KNOT_M_PER_S * step_s,
        either_side_s=max(_COMPANY_ON_EITHER_SIDE_S, 2 * step_s),
        habit_s=_COMPANY_AS_HABIT_S,
    )
    return encounters, facts


def _paired_points(
    runner: Runner, tracks: Tracks, ports: Table, clock: Clock, port_distance_m: float, reach_m: float
) -> Outputs:
    ticks = resample_tracks(runner, tracks, clock).materialize()
    by_port = ports_in_reach(runner, ticks, ports, port_distance_m, within=tracks.fixes)
    offshore = place_tracks(runner, runner.output("encounters/offshore", "ticks", ticks_by_port=by_port))
    return runner.run(
        "encounters/offshore",
        "paired_points",
        "tick_counts",
        points=offshore.points,
        close_pairs=close_pairs(runner, offshore, reach_m),
        n_ticks=ticks.count(),
    )

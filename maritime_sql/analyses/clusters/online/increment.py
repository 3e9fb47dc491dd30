"""Searches the new ticks as one more shard for the tracker, and notes how the state changes."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import pyarrow

from maritime_sql.analyses.clusters.config import GroupConfig
from maritime_sql.analyses.clusters.measures import measure_groups
from maritime_sql.analyses.clusters.online.events import (
    Identity,
    MeasuredGroup,
    as_first_qualified,
    events_of,
)
from maritime_sql.analyses.clusters.online.outbox import queue_events
from maritime_sql.analyses.clusters.online.state import State
from maritime_sql.analyses.clusters.search import Search
from maritime_sql.analyses.clusters.tracker.groups import SCHEMA
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.tracks.close_pairs import with_extent


class Period(NamedTuple):
    """The ticks after `earlier_tick`, up to `final_tick`, become final. Later ones may still change."""

    earlier_tick: int
    final_tick: int


class OpenGroups(NamedTuple):
    groups: Table
    """The groups that may still change, with the columns of the state's table `ended`."""
    n_slow: int


def search_increment(
    runner: Runner,
    state: State,
    ticks: Table,
    vessels: Table,
    period: Period,
    config: GroupConfig,
    *,
    is_last: bool,
    makes_events: bool,
) -> OpenGroups:
    """The ticks that are not final are searched only for the last piece of a run."""
    overlap, (earlier_tick, final_tick) = config.thresholds.min_ticks, period
    bounds = {
        **period._asdict(),
        "first_tick": earlier_tick - overlap,
        "next_first_tick": final_tick - overlap,
    }
    stored = {"stored_points": state["points"], "stored_live": state["live"]}

    def joined(*outputs: str, **tables: Table) -> list[Table]:
        return list(runner.run("clusters/online_search", *outputs, **tables, **stored, **bounds).values())

    vessels, ticks, live_before = joined("vessels", "ticks", "live", new_ticks=ticks, new_vessels=vessels)
    new_points = runner.output("tracks/proximity", "points", ticks=ticks)
    history, searched = joined("history", "searched", vessels=vessels, new_points=new_points)
    vessel_ids = dict(vessels.rows())

    def identities(groups: pyarrow.Table) -> list[Identity]:
        return [
            (group["kind"], tuple(map(vessel_ids.__getitem__, group["members"])), group["start_tick"])
            for group in groups.to_pylist()
        ]

    was_live, placed = live_before.arrow(), with_extent(runner, searched)
    was_announced = dict(zip(identities(was_live), was_live["is_announced"].to_pylist(), strict=True))
    search = Search(runner, placed, config, was_live.select(SCHEMA.names).cast(SCHEMA))
    ended, live = search.ended_in(earlier_tick - overlap, final_tick), search.live()
    still_open = live[:0]
    if is_last:
        later = search.ended_in(final_tick - overlap, max(final_tick, placed.last_tick))
        still_open = pyarrow.concat_tables([later, search.live()])

    # All are measured at once: the ended groups, the open ones, and for events, each new one as it qualified.
    live_identities, parts = identities(live), [ended, still_open]
    if makes_events:
        final = pyarrow.concat_tables([ended, live])
        for groups, known in ((final, was_announced), (still_open, set(live_identities))):
            parts.append(
                as_first_qualified(groups, [each not in known for each in identities(groups)], overlap)
            )
    ranges = list(pairwise(accumulate(map(len, parts), initial=0)))
    packed = _measured_and_packed(runner, pyarrow.concat_tables(parts), history, vessels, config)
    fast_ended, fast_open = (_fast_enough(runner, packed, numbers, config) for numbers in ranges[:2])

    announced = {identity for identity, is_announced in was_announced.items() if is_announced}
    if makes_events:
        rows = runner.output(
            "clusters/online_groups", "for_events", packed=packed, step_s=config.step_s
        ).rows()
        final_ends, open_ends, final_starts, open_starts = (
            [MeasuredGroup(*row) for row in rows[first:stop]] for first, stop in ranges
        )
        final_events = events_of(final_starts, final_ends, announced, config)
        queue_events(
            state, final_events, events_of(open_starts, open_ends, set(announced), config), final_tick
        )

    next_live = state.rows_for("live", [(*identity, identity in announced) for identity in live_identities])
    needed, new_final_points = joined(
        "needed_since", "points_to_store", vessels=vessels, new_points=new_points, next_live=next_live
    )
    state.progress.slow_groups += len(ended) - fast_ended.count()
    state.add("ended", fast_ended)
    state.replace("live", next_live)
    is_needed = f"SELECT 1 FROM {needed} WHERE vessel_id = points.vessel_id AND start_tick <= points.tick"
    state.delete("points", f"tick < {final_tick - overlap} AND NOT EXISTS ({is_needed})", needed)
    state.add("points", new_final_points)
    return OpenGroups(fast_open, len(still_open) - fast_open.count())


def _measured_and_packed(
    runner: Runner, found: pyarrow.Table, points: Table, vessels: Table, config: GroupConfig
) -> Table:
    """Slow groups are kept here, since an event may have to say that one has lapsed."""
    measures = measure_groups(runner, found, points, config._replace(min_speed_kn=0))
    return runner.output(
        "clusters/online_groups",
        "packed",
        measured=measures.measured,
        measured_paths=measures.paths,
        numbered_vessels=vessels,
    )


def _fast_enough(runner: Runner, packed: Table, numbers: tuple[int, int], config: GroupConfig) -> Table:
    return runner.output(
        "clusters/online_groups",
        "fast_enough",
        packed=packed,
        first_no=numbers[0],
        stop_no=numbers[1],
        min_speed_kn=config.min_speed_kn,
    )

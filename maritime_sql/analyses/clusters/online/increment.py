"""Takes in one piece of input: its steps are one more shard for the tracker, and the state moves on."""

from dataclasses import replace
from itertools import accumulate, pairwise

import pyarrow

from maritime_sql.analyses.clusters.measures import measure_groups
from maritime_sql.analyses.clusters.online.aligning import align_unsettled, delay_s
from maritime_sql.analyses.clusters.online.events import (
    Fact,
    Key,
    events_of,
    key_of,
    qualifying,
    queue_events,
)
from maritime_sql.analyses.clusters.online.state import CATALOG, State, adding, replacing
from maritime_sql.analyses.clusters.search import Search, thresholds_of
from maritime_sql.analyses.clusters.tracker.groups import SCHEMA
from maritime_sql.engine.runner import Runner
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.tracks.close_pairs import place_ships


def advance(
    runner: Runner, options: ClustersOptions, state: State, times_s: tuple[int, int], *, is_last: bool
) -> int:
    """Take in `arrived`, whose accepted rows span `times_s`, and return the number of places searched.

    If `is_last`, the steps that are not final are searched too, and their groups left in `unsettled`.
    """
    progress, overlap = state.progress, thresholds_of(options).min_steps
    progress.newest_s = times_s[1] if progress.newest_s is None else max(times_s[1], progress.newest_s)
    settled = (progress.newest_s - delay_s(options) - 1) // options.step_s
    earlier = progress.settled_step
    if earlier is None:
        earlier = min(settled, times_s[0] // options.step_s - 1)
    elif settled == earlier and not is_last and not options.aligned:
        state.commit(
            adding("waiting", "(SELECT * EXCLUDE (is_late, clock_s) FROM arrived WHERE NOT is_late)")
        )
        return 0
    progress.settled_step = settled
    steps = {"first_step": earlier - overlap, "settled_step": earlier}

    runner.table("clusters/online/raw_ships", **steps)
    runner.table("clusters/online/raw_positions", is_aligned=options.aligned)
    changes = align_unsettled(runner, options, progress, earlier * options.step_s, settled * options.step_s)
    place_ships(runner)
    runner.table("clusters/online/new_places", "placed", **steps)
    ids = [None, *(vessel_id for (vessel_id,) in runner.rows("clusters/online/vessel_ids"))]

    def keys(groups: pyarrow.Table) -> list[Key]:
        return [key_of(group, ids) for group in groups.select(SCHEMA.names).to_pylist()]

    was_live = runner.arrow("clusters/online/live", **steps)
    announced = dict(zip(keys(was_live), was_live["is_announced"].to_pylist(), strict=True))
    search = Search(runner, options, was_live.select(SCHEMA.names).cast(SCHEMA))
    ended, live = search.ended_in(earlier - overlap, settled), search.live()
    unsettled = live[:0]
    if is_last:
        unsettled = search.ended_in(settled - overlap, max(settled, search.extent.last_step))
        unsettled = pyarrow.concat_tables([unsettled, search.live()])
    live_keys, parts = keys(live), [ended, unsettled]
    if options.follow:
        for groups, known in ((pyarrow.concat_tables([ended, live]), announced), (unsettled, set(live_keys))):
            parts.append(qualifying(groups, [key not in known for key in keys(groups)], overlap))
    ranges = list(pairwise(accumulate(map(len, parts), initial=0)))

    runner.view("clusters/online/history", **steps)
    measure_groups(runner, replace(options, min_speed=0), pyarrow.concat_tables(parts), "candidates", settled)
    for name, (first_no, stop_no) in zip(("newly_ended", "unsettled"), ranges, strict=False):
        runner.view(
            "clusters/online/fast_enough",
            name,
            first_no=first_no,
            stop_no=stop_no,
            min_speed_kn=options.min_speed,
        )

    spoken_of = {key for key, is_announced in announced.items() if is_announced}
    if options.follow:
        facts = [Fact(*row) for row in runner.rows("clusters/online/facts")]
        final_ends, flushed_ends, final_starts, flushed_starts = (facts[first:stop] for first, stop in ranges)
        final = events_of(final_starts, final_ends, spoken_of, options)
        flushed = events_of(flushed_starts, flushed_ends, set(spoken_of), options)
        changes += queue_events(runner, state, final, flushed)
    _register_live(runner, live_keys, spoken_of)
    runner.table("clusters/online/live_since")
    runner.table(
        "clusters/online/next_trail", next_first_step=settled - overlap, next_settled_step=settled, **steps
    )
    state.commit(
        [
            *changes,
            *adding("ended", "newly_ended"),
            *replacing("live", "next_live"),
            f"DELETE FROM {CATALOG}.trail AS trail WHERE step < {settled - overlap} AND NOT EXISTS ("
            "SELECT 1 FROM live_since WHERE vessel_id = trail.vessel_id AND start_step <= trail.step)",
            *adding("trail", "next_trail"),
        ]
    )
    return search.extent.places


def _register_live(runner: Runner, keys: list[Key], spoken_of: set[Key]) -> None:
    schema = pyarrow.schema(
        {
            "kind": pyarrow.string(),
            "members": pyarrow.list_(pyarrow.string()),
            "start_step": pyarrow.int64(),
            "is_announced": pyarrow.bool_(),
        }
    )
    rows = [dict(zip(schema.names, (*key, key in spoken_of), strict=True)) for key in keys]
    runner.register("next_live", pyarrow.Table.from_pylist(rows, schema))

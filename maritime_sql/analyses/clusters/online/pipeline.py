"""Takes the accepted rows of each piece of input through cleaning, trips and the search."""

from typing import Any, NamedTuple

from maritime_sql.analyses.clusters.config import GroupConfig
from maritime_sql.analyses.clusters.online.increment import Period, search_increment
from maritime_sql.analyses.clusters.online.settings import keep_interval, needs_interval
from maritime_sql.analyses.clusters.online.state import State
from maritime_sql.analyses.clusters.ticks import ALIGNED_STEP_S, aligned_ticks, without_gear
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.tracks import online as online_tracks
from maritime_sql.tracks.interval import reporting_interval_s
from maritime_sql.units import duration_s

_FIRST_SAMPLE_S = 3600
_DOUBLINGS = 7
"""After 128 hours, the reporting interval is taken as it is."""
_INTERVALS_IN_SAMPLE = 12
"""A sample shows only the intervals that fit into it, so it must follow ships for many of them."""


class _Ticks(NamedTuple):
    ticks: Table
    vessels: Table
    carried: dict[str, Table]


class Pipeline:
    def __init__(self, runner: Runner, state: State, ports: Table, options: ClustersOptions) -> None:
        self._runner, self._state, self._ports, self._options = runner, state, ports, options
        self._lateness_s = duration_s(options.lateness)
        if state.progress.interval_s is None and not needs_interval(options):
            keep_interval(state, options, ALIGNED_STEP_S)
        self._interval_s = state.progress.interval_s or ALIGNED_STEP_S
        self._gear_ids = self._open_slow_groups = 0
        self._open = {name: state.no_rows(name) for name in ("ended", "trips", "removed")}
        """What the last piece added to those tables of the state, but a later run may change."""

    @property
    def config(self) -> GroupConfig:
        return GroupConfig.of(self._options, self._options.clock(self._interval_s).step_s)

    def take(self, accepted: Table, details: Table, *, is_last: bool) -> None:
        """Note how the rows change the state. `details` are those of all ships so far."""
        state, progress = self._state, self._state.progress
        if self._options.aligned:
            # Aligned rows may have no repeats, so those that are only sent again must count once.
            held = self._runner.union([state[name] for name in ("pending", *progress.carried)])
            accepted = self._rows("not_held", positions=accepted, held=held)
            positions = self._runner.union([held, accepted])
        else:
            positions = self._runner.union([state["pending"], accepted])
        if progress.interval_s is None:
            self._measure_interval(positions, is_last=is_last)
        final_tick = self._final_tick()
        if not is_last and final_tick in (None, progress.final_tick) and not self._options.aligned:
            state.add("pending", accepted)
            return
        if (period := self._period(positions, final_tick)) is None:
            return
        if self._options.aligned:
            new = self._aligned_ticks(positions, period)
        else:
            new = self._trip_ticks(positions, details, period, may_be_final=final_tick is not None)
        self._open["ended"], self._open_slow_groups = search_increment(
            self._runner,
            state,
            new.ticks,
            new.vessels,
            period,
            self.config,
            is_last=is_last,
            makes_events=self._options.follow,
        )
        if final_tick is None:
            state.add("pending", accepted)
            return
        for name, rows in new.carried.items():
            state.replace(name, rows)
        state.delete("pending")
        progress.final_tick, progress.carried = final_tick, list(new.carried)

    def so_far(self, name: str) -> Table:
        """A table of the state, with the rows that may still change."""
        return self._runner.union([self._state[name], self._open[name]])

    def facts(self) -> dict[str, Any]:
        progress, options = self._state.progress, self._options
        facts = {
            "gear_ids": self._gear_ids,
            "slow_groups": progress.slow_groups + self._open_slow_groups,
            "final_s": None if progress.final_tick is None else progress.final_tick * self.config.step_s,
            "delay_s": self._delay_s(),
        }
        if options.aligned:
            return facts
        look_ahead_s = (
            options.cleaning.with_interval(self._interval_s).look_ahead_s if options.clean else None
        )
        # A state that was given its whole clock has never measured the interval.
        measured = {"interval_s": self._interval_s} if progress.is_interval_measured else {}
        return facts | options.clock(self._interval_s)._asdict() | {"look_ahead_s": look_ahead_s} | measured

    def _measure_interval(self, positions: Table, *, is_last: bool) -> None:
        """Files are measured whole. A feed is measured on its first hour, then on its first two, four and so
        on, so that the choice does not depend on how it is cut."""
        progress = self._state.progress
        first_s, complete_s = progress.first_hour_s or 0, 0
        if progress.feed_time_s is not None:
            complete_s = progress.feed_time_s - self._lateness_s - first_s
        samples = [(_FIRST_SAMPLE_S << doubling, True) for doubling in range(_DOUBLINGS + 1)]
        samples = [sample for sample in samples if self._options.follow and sample[0] <= complete_s]
        for sample_s, is_cut in samples + is_last * [(complete_s, False)]:
            sample, coverage = self._runner.run(
                "clusters/online_rows",
                *("interval_sample", "coverage"),
                positions=positions,
                before_s=first_s + sample_s if is_cut else None,
            ).values()
            self._interval_s, progress.is_interval_measured = reporting_interval_s(self._runner, sample), True
            needed_s = max(_FIRST_SAMPLE_S // 2, _INTERVALS_IN_SAMPLE * self._interval_s)
            if coverage.row()[0] >= needed_s or sample_s >= _FIRST_SAMPLE_S << _DOUBLINGS:
                keep_interval(self._state, self._options, self._interval_s)
                return

    def _delay_s(self) -> int:
        options = self._options
        if options.aligned:
            return self._lateness_s
        cleaning = options.cleaning.with_interval(self._interval_s)
        return self._lateness_s + online_tracks.delay_s(cleaning, options.trip_config(self._interval_s))

    def _final_tick(self) -> int | None:
        """None until the feed has a time and the clock is chosen."""
        progress = self._state.progress
        if progress.feed_time_s is None or progress.interval_s is None:
            return None
        final_tick = (progress.feed_time_s - self._delay_s() - 1) // self.config.step_s
        return final_tick if progress.final_tick is None else max(final_tick, progress.final_tick)

    def _period(self, positions: Table, final_tick: int | None) -> Period | None:
        """Until any tick is final, each run starts before the oldest row. None if there is no row yet."""
        earlier_tick = self._state.progress.final_tick
        if earlier_tick is None:
            (oldest_s,) = self._rows("oldest", positions=positions).row()
            if oldest_s is None:
                return None
            earlier_tick = oldest_s // self.config.step_s - 1
        if final_tick is None:
            return Period(earlier_tick, earlier_tick)
        return Period(min(earlier_tick, final_tick), final_tick)

    def _aligned_ticks(self, positions: Table, period: Period) -> _Ticks:
        progress, step_s = self._state.progress, self.config.step_s
        fixes, vessels, waiting = self._runner.run(
            "clusters/online_rows",
            *("fixes", "vessels", "next_waiting"),
            positions=positions,
            final_s=period.final_tick * step_s,
        ).values()
        ticks, _, progress.is_step_proven = aligned_ticks(
            self._runner, fixes, vessels, step_s, is_step_proven=progress.is_step_proven
        )
        return _Ticks(ticks, vessels, {"waiting": waiting})

    def _trip_ticks(self, positions: Table, details: Table, period: Period, *, may_be_final: bool) -> _Ticks:
        state, options, step_s = self._state, self._options, self.config.step_s
        new = online_tracks.advance(
            self._runner,
            positions,
            {name: state[name] for name in state.progress.carried},
            self._ports,
            options.cleaning.with_interval(self._interval_s),
            options.trip_config(self._interval_s),
            ids_are_mmsi=state.progress.ids_are_mmsi,
            earlier_s=period.earlier_tick * step_s,
            settled_s=period.final_tick * step_s,
            newest_s=state.progress.newest_s or 0,
            vessels=details,
        )
        for name, rows in (("trips", new.trips), ("removed", new.removed)):
            columns = ", ".join(state[name].columns())
            marked = self._runner.query(name, f"SELECT {columns}, is_final FROM {{rows}}", rows=rows)
            final, self._open[name] = self._runner.run(
                "clusters/online_rows", "final", "open", marked=marked, may_be_final=may_be_final
            ).values()
            state.add(name, final.materialize())
        ticks = new.ticks
        if not options.gear:
            ticks, self._gear_ids = without_gear(self._runner, ticks, new.vessels)
        return _Ticks(ticks, new.vessels, new.carried)

    def _rows(self, name: str, **arguments: object) -> Table:
        return self._runner.output("clusters/online_rows", name, **arguments)

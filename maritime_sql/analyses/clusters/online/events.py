"""The events that `--follow` prints.

Each event is tied to a tick, so neither the events nor their order depend on how the input was cut.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow

from maritime_sql.analyses.clusters.config import GroupConfig
from maritime_sql.analyses.clusters.summary import utc_time

Identity = tuple[str, tuple[str, ...], int]
"""A group's kind, members and first tick."""


class MeasuredGroup(NamedTuple):
    key: str
    pattern: str
    kind: str
    members: list[str]
    start_tick: int
    end_tick: int
    distance_m: float
    mean_speed_kn: float | None
    lon: float
    lat: float

    @property
    def identity(self) -> Identity:
        return self.kind, tuple(self.members), self.start_tick


class Event(NamedTuple):
    tick: int
    """The tick that shows it to be true."""
    identity: Identity
    is_end: bool
    text: str
    """JSON, by which a later run knows that the event has been printed."""
    labels: dict[str, str]
    """Further fields of the printed line."""


def as_first_qualified(groups: pyarrow.Table, is_new: Sequence[bool], min_ticks: int) -> pyarrow.Table:
    """The new groups, each cut short at the first tick when it was old enough and in no larger one."""
    rows = groups.to_pylist()
    began_together: dict[tuple[str, int, int], list[tuple[set[int], int]]] = {}
    for row in rows:
        group = set(row["members"]), row["end_tick"]
        for track_no in row["members"]:
            began_together.setdefault((row["kind"], row["start_tick"], track_no), []).append(group)
    cut_short = []
    for row in (row for row, new in zip(rows, is_new, strict=True) if new):
        members = set(row["members"])
        others = began_together[row["kind"], row["start_tick"], row["members"][0]]
        uncovered = [end_tick + 1 for larger, end_tick in others if members < larger]
        cut_short.append(row | {"end_tick": max([row["start_tick"] + min_ticks, *uncovered])})
    return pyarrow.Table.from_pylist(cut_short, groups.schema)


def events_of(
    qualified: Sequence[MeasuredGroup],
    ended: Sequence[MeasuredGroup],
    announced: set[Identity],
    config: GroupConfig,
) -> list[Event]:
    """The events, in order. Each group that they mention is added to `announced`.

    A group that is too slow so far is announced only if it ends fast enough.
    One that was announced and ends too slow has lapsed: it is in no table.
    """
    events = []

    def add(name: str, group: MeasuredGroup, tick: int) -> None:
        text, labels = _as_json(name, group, config.step_s), {"pattern": group.pattern, "key": group.key}
        events.append(Event(tick, group.identity, name != "qualified", text, labels))
        announced.add(group.identity)

    for group in qualified:
        if (group.mean_speed_kn or 0) >= config.min_speed_kn:
            add("qualified", group, group.end_tick)
    for group in ended:
        if (group.mean_speed_kn or 0) >= config.min_speed_kn:
            if group.identity not in announced:
                add("qualified", group, group.end_tick + 1)
            add("ended", group, group.end_tick + 1)
        elif group.identity in announced:
            add("lapsed", group, group.end_tick + 1)
    return sorted(events)


def _as_json(name: str, group: MeasuredGroup, step_s: int) -> str:
    def time(tick: int) -> str:
        return f"{utc_time(tick * step_s).isoformat()}Z"

    return json.dumps(
        {
            "event": name,
            "kind": group.kind,
            "members": group.members,
            "size": len(group.members),
            "start_ts": time(group.start_tick),
            "as_of_ts" if name == "qualified" else "end_ts": time(group.end_tick),
            "distance_m": group.distance_m,
            "mean_speed_kn": group.mean_speed_kn and round(group.mean_speed_kn, 3),
            "lon": group.lon,
            "lat": group.lat,
        }
    )

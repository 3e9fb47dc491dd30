"""What `--follow` prints. Each event is tied to a step, so neither they nor their order depend on how the
input was cut. They are stored with the state before they are sent."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import pyarrow

from maritime_sql.analyses.clusters.online.state import CATALOG, State, adding, sent_marker
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step
from maritime_sql.options.clusters import ClustersOptions

Key = tuple[str, tuple[str, ...], int]
"""A group's kind, members and first step."""

_ATOMIC_WRITE_BYTES = 4096


class Fact(NamedTuple):
    kind: str
    members: list[str]
    start_step: int
    end_step: int
    distance_m: float
    mean_speed_kn: float | None
    lon: float
    lat: float

    @property
    def key(self) -> Key:
        return self.kind, tuple(self.members), self.start_step


class Event(NamedTuple):
    step: int
    """The step that shows it to be true."""
    key: Key
    is_end: bool
    text: str


def key_of(group: Mapping[str, Any], ids: Sequence[Any]) -> Key:
    return group["kind"], tuple(ids[ship_no] for ship_no in group["members"]), group["start_step"]


def qualifying(groups: pyarrow.Table, is_new: Sequence[bool], min_steps: int) -> pyarrow.Table:
    """The new groups, each cut short at the step when it first was one: old enough, and in no larger one."""
    rows = groups.to_pylist()
    began_together: dict[tuple[str, int, int], list[tuple[set[int], int]]] = {}
    for row in rows:
        group = set(row["members"]), row["end_step"]
        for ship_no in row["members"]:
            began_together.setdefault((row["kind"], row["start_step"], ship_no), []).append(group)
    cut_short = []
    for row in (row for row, new in zip(rows, is_new, strict=True) if new):
        members, others = (
            set(row["members"]),
            began_together[row["kind"], row["start_step"], row["members"][0]],
        )
        freed = [end_step + 1 for larger, end_step in others if members < larger]
        cut_short.append(row | {"end_step": max([row["start_step"] + min_steps, *freed])})
    return pyarrow.Table.from_pylist(cut_short, groups.schema)


def events_of(
    qualified: Sequence[Fact], ended: Sequence[Fact], spoken_of: set[Key], options: ClustersOptions
) -> list[Event]:
    """The events, in order. Groups that are announced are added to `spoken_of`.

    A group that is too slow so far is announced only if it ends fast enough.
    One that was announced and ends too slow has lapsed: it is in no table.
    """
    events = []

    def tell(name: str, fact: Fact, step: int) -> None:
        events.append(Event(step, fact.key, name != "qualified", _as_json(name, fact, options.step_s)))
        spoken_of.add(fact.key)

    for fact in qualified:
        if (fact.mean_speed_kn or 0) >= options.min_speed:
            tell("qualified", fact, fact.end_step)
    for fact in ended:
        if (fact.mean_speed_kn or 0) >= options.min_speed:
            if fact.key not in spoken_of:
                tell("qualified", fact, fact.end_step + 1)
            tell("ended", fact, fact.end_step + 1)
        elif fact.key in spoken_of:
            tell("lapsed", fact, fact.end_step + 1)
    return sorted(events)


def queue_events(runner: Runner, state: State, final: Sequence[Event], flushed: Sequence[Event]) -> list[str]:
    """Number the events that no earlier flush has told, and return the statements that store them."""
    told = {
        fact
        for (fact,) in runner.rows(Step("clusters/online/flushed", f"SELECT fact FROM {CATALOG}.flushed"))
    }
    final, flushed = ([event for event in events if event.text not in told] for events in (final, flushed))
    texts = [event.text for event in final]
    texts += [f'{event.text[:-1]}, "at_end_of_input": true}}' for event in flushed]
    numbers = range(state.progress.events + 1, state.progress.events + 1 + len(texts))
    state.progress.events += len(texts)
    lines = [f'{{"event_no": {number}, {text[1:]}' for number, text in zip(numbers, texts, strict=True)]
    text, whole = pyarrow.string(), pyarrow.int64()
    outbox = {"event_no": pyarrow.array(numbers, whole), "line": pyarrow.array(lines, text)}
    facts = pyarrow.array([event.text for event in flushed], text)
    runner.register("next_outbox", pyarrow.table(outbox))
    runner.register(
        "next_flushed",
        pyarrow.table({"fact": facts, "step": pyarrow.array([event.step for event in flushed], whole)}),
    )
    return [
        f"DELETE FROM {CATALOG}.flushed WHERE step <= {state.progress.settled_step}",
        *adding("flushed", "next_flushed"),
        *adding("outbox", "next_outbox"),
    ]


def send_events(runner: Runner, state: State, send: Callable[[list[str]], object]) -> None:
    """Send the stored events. A small file notes the last one sent, so that a killed run resumes after it."""
    stored = runner.rows(Step("clusters/online/outbox", f"SELECT * FROM {CATALOG}.outbox ORDER BY event_no"))
    marker = sent_marker(state.path)
    if stored:
        with os.fdopen(os.open(marker, os.O_RDWR | os.O_CREAT, 0o666), "r+b", buffering=0) as note:
            sent = int(note.read() or 0)
            for piece in _pieces([row for row in stored if row[0] > sent]):
                lines, last = [line for _, line in piece], b"%020d" % piece[-1][0]
                note.seek(0)
                send(lines)
                note.write(last)
        state.commit([f"DELETE FROM {CATALOG}.outbox"])
    marker.unlink(missing_ok=True)


def _pieces(rows: list[tuple[Any, ...]]) -> Iterator[list[tuple[Any, ...]]]:
    """As many lines at a time as a pipe takes whole or not at all."""
    first = size = 0
    for at, (_, line) in enumerate(rows):
        if (size := size + len(line) + 1) > _ATOMIC_WRITE_BYTES and at > first:
            yield rows[first:at]
            first, size = at, len(line) + 1
    if rows:
        yield rows[first:]


def _as_json(name: str, fact: Fact, step_s: int) -> str:
    def time(step: int) -> str:
        return f"{(datetime(1970, 1, 1) + timedelta(seconds=step * step_s)).isoformat()}Z"

    return json.dumps(
        {
            "event": name,
            "kind": fact.kind,
            "members": fact.members,
            "size": len(fact.members),
            "start_ts": time(fact.start_step),
            "as_of_ts" if name == "qualified" else "end_ts": time(fact.end_step),
            "distance_m": fact.distance_m,
            "mean_speed_kn": fact.mean_speed_kn and round(fact.mean_speed_kn, 3),
            "lon": fact.lon,
            "lat": fact.lat,
        }
    )

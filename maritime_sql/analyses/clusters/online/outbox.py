"""Events are stored with the state before they are sent (a transactional outbox), so a crash loses none."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from maritime_sql.analyses.clusters.online.events import Event
from maritime_sql.analyses.clusters.online.state import State, sent_marker

_ATOMIC_WRITE_BYTES = 4096


def queue_events(state: State, final: Sequence[Event], flushed: Sequence[Event], final_tick: int) -> None:
    """Number the events that the end of an earlier input has not printed, and add them to the outbox."""
    printed = {text for text, _ in state["flushed"].rows()}
    final, flushed = ([event for event in events if event.text not in printed] for events in (final, flushed))
    lines = []
    for events, mark in ((final, {}), (flushed, {"at_end_of_input": True})):
        for event in events:
            state.progress.events += 1
            fields = {"event_no": state.progress.events, **json.loads(event.text), **event.labels, **mark}
            lines.append((state.progress.events, json.dumps(fields)))
    state.delete("flushed", f"tick <= {final_tick}")
    state.add("flushed", state.rows_for("flushed", [(event.text, event.tick) for event in flushed]))
    state.add("outbox", state.rows_for("outbox", lines))


def send_events(state: State, send: Callable[[list[str]], object]) -> None:
    """Send the stored events. A small file notes the last one sent, so that a killed run resumes after it."""
    marker = sent_marker(state.path)
    if stored := sorted(state["outbox"].rows()):
        with os.fdopen(os.open(marker, os.O_RDWR | os.O_CREAT, 0o666), "r+b", buffering=0) as note:
            sent = int(note.read() or 0)
            for piece in _pieces([row for row in stored if row[0] > sent]):
                lines, last = [line for _, line in piece], b"%020d" % piece[-1][0]
                note.seek(0)
                send(lines)
                note.write(last)
        state.delete("outbox")
        state.commit()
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

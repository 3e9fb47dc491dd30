"""Sentences on tracks, ports and the clock, made from the facts that they record."""

from collections.abc import Iterator, Mapping
from typing import Any

from maritime_sql.units import counted, duration_text

Facts = Mapping[str, Any]

_PORT_LISTS = {"none": "no ports", "loaded": "the loaded ports", "World Port Index": "the World Port Index"}
_STATIONS = {
    "gear": ("piece of fishing gear", "pieces of fishing gear"),
    "craft of a parent ship": ("craft of a parent ship", "craft of parent ships"),
    "group of ships": ("id of a group of ships", "ids of groups of ships"),
    "handheld radio": ("handheld radio", None),
    "unknown": ("unknown station with an invalid MMSI", "unknown stations with an invalid MMSI"),
}


def sentences(facts: Facts) -> list[str]:
    """What was read, what cleaning did, and which ports and clock were used. Any of these may be absent."""
    return [*facts.get("read", ()), *_on_cleaning(facts), *_on_ports(facts), *_on_the_clock(facts)]


def _on_cleaning(facts: Facts) -> Iterator[str]:
    if removed := facts.get("removed"):
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in removed.items())
        yield f"Cleaning removed {counted(sum(removed.values()), 'position')}: {reasons}."
    if shared := facts.get("shared_ids"):
        yield f"{counted(shared, 'id')} had more than one ship; a second ship's id ends in #2."
    if others := [counted(n, *_STATIONS[kind]) for kind, n in facts.get("stations", {}).items()]:
        yield f"Kept and labelled as no ordinary ship: {', '.join(others)}."


def _on_ports(facts: Facts) -> Iterator[str]:
    if "port_list" not in facts:
        return
    listed = _PORT_LISTS.get(facts["port_list"]) or f"{counted(facts['listed_ports'], 'port')} of your own"
    found = (
        f", and {counted(facts['harbours'], 'harbour')} found in the data"
        if facts["harbours"] is not None
        else ""
    )
    yield f"Ports: {listed}{found}."


def _on_the_clock(facts: Facts) -> Iterator[str]:
    settings = [
        f"{flag} {duration_text(facts[name]).replace(' ', '')}"
        for flag, name in (("--step", "step_s"), ("--max-gap", "max_gap_s"), ("--look-ahead", "look_ahead_s"))
        if facts.get(name) is not None
    ]
    if settings and "interval_s" in facts:
        every = duration_text(facts["interval_s"])
        yield f"Moving ships report about every {every}. This run used {', '.join(settings)}."
    if share := facts.get("silent_share"):
        yield f"Silences over --max-gap are {share:.1%} of the time on trips, and are not interpolated."

"""The sections of the page. Each is made from the results of one or more commands."""

from collections.abc import Callable
from typing import NamedTuple

from maritime_sql.reporting.parts import Section
from maritime_sql.reporting.sections import (
    accidents,
    baskets,
    cooccur,
    encounters,
    events,
    groups,
    psc_profile,
    psc_rules,
    psc_suggest,
    runs,
    traffic,
    trips,
)
from maritime_sql.reporting.stored import Stored
from maritime_sql.results.caveats import SENTENCES, Caveat
from maritime_sql.tracks.selection import selection_sentences

_CAVEAT_LABELS: dict[Caveat, str] = {
    "synthetic": "Synthetic data",
    "detained_only": "Detained ships only",
    "mixed_detention_list": "Mix of a detention list and full inspections",
    "illustrative_weights": "Illustrative weights",
}
_STALE = {
    "Out of date": "The input has changed since these results were made. `maritime-sql refresh` renews them."
}


class Builder(NamedTuple):
    commands: tuple[str, ...]
    """It shows the results of the first of these that has been run."""
    build: Callable[[Stored], Section | None]


_SECTIONS = {
    ("traffic", "Traffic"): [
        Builder(("load ais", "trips"), traffic.section),
        Builder(("trips",), trips.section),
    ],
    ("cooccur", "Ships together"): [Builder(("cooccur",), cooccur.section)],
    ("groups", "Flocks and convoys"): [Builder(("clusters",), groups.section)],
    ("encounters", "Encounters"): [Builder(("encounters",), encounters.section)],
    ("events", "Events"): [Builder(("events",), events.section)],
    ("psc", "Port state control"): [
        Builder(("psc profile",), psc_profile.section),
        Builder(("psc rules",), psc_rules.section),
        Builder(("psc suggest",), psc_suggest.section),
        Builder(("load psc",), psc_profile.inspections),
    ],
    ("accidents", "Accidents"): [Builder(("accidents",), accidents.section)],
    ("rules", "Association rules"): [Builder(("rules",), baskets.section)],
}


def build_sections(stored: Stored) -> list[Section]:
    """The parameters come last."""
    sections = []
    for (name, title), builders in _SECTIONS.items():
        pieces = [piece for builder in builders if (piece := _built(stored, builder))]
        if pieces:
            section = Section([], name=name, title=title)
            for piece in pieces:
                section.findings += piece.findings
                section.parts += piece.parts
                section.notes += piece.notes
                section.caveats |= piece.caveats
                section.headline = section.headline or piece.headline
            sections.append(section)
    return [*sections, runs.section(stored)]


def _built(stored: Stored, builder: Builder) -> Section | None:
    """Each table and figure gets the caveats of the run that it shows."""
    command = next(
        (each for each in builder.commands if any(run.command == each for run in stored.runs)), None
    )
    if not command or not (section := builder.build(stored)):
        return None
    section.caveats = {_CAVEAT_LABELS[caveat]: SENTENCES[caveat] for caveat in stored.run(command).caveats}
    section.caveats |= _STALE if command in stored.stale_commands else {}
    if selection := selection_sentences(stored.run(command).facts.get("selection", {})):
        section.caveats["A selection"] = " ".join(selection)
    for part in section.parts:
        part.caveats = list(section.caveats)
    return section

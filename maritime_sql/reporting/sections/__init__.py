"""One section for each analysis whose tables are stored."""

from collections.abc import Sequence

from maritime_sql.reporting.parts import Section
from maritime_sql.reporting.sections import (
    accidents,
    baskets,
    cooccur,
    encounters,
    groups,
    psc,
    runs,
    traffic,
)
from maritime_sql.reporting.stored import Run, Stored

_SYNTHETIC = "This section comes from synthetic data. It shows the method, and says nothing about real ships."

# Each builder, the commands whose results it shows, and the load that they read when given no file.
_BUILDERS = (
    (traffic.section, ("load ais", "trips"), "load ais"),
    (cooccur.section, ("cooccur",), "load ais"),
    (groups.section, ("clusters",), "load ais"),
    (encounters.section, ("encounters",), "load ais"),
    (psc.section, ("psc profile", "psc rules", "psc suggest"), "load psc"),
    (accidents.section, ("accidents",), "load accidents"),
    (baskets.section, ("rules",), ""),
)


def build_sections(stored: Stored) -> list[Section]:
    sections = [runs.section(stored)]
    for build, commands, load in _BUILDERS:
        if section := build(stored):
            section.is_synthetic = _is_synthetic(stored.runs, commands, load)
            section.notes[:0] = [_SYNTHETIC] * section.is_synthetic
            sections.append(section)
    return sections


def _is_synthetic(standing: Sequence[Run], commands: Sequence[str], load: str) -> bool:
    was_loaded = any(run.is_synthetic for run in standing if run.command == load)
    return any(run.is_synthetic if run.files else was_loaded for run in standing if run.command in commands)

"""One section for each analysis whose tables are stored."""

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
from maritime_sql.reporting.stored import Stored

_SYNTHETIC = "This section comes from synthetic data. It shows the method, and says nothing about real ships."

# Each builder, and the schemas whose runs feed it. `load` feeds the analyses that were given no file.
_BUILDERS = (
    (traffic.section, ("ais", "trips")),
    (cooccur.section, ("ais", "cooccur")),
    (groups.section, ("ais", "clusters")),
    (encounters.section, ("ais", "encounters")),
    (psc.section, ("psc",)),
    (accidents.section, ("accidents",)),
    (baskets.section, ("rules",)),
)


def build_sections(stored: Stored) -> list[Section]:
    sections = [runs.section(stored)]
    for build, schemas in _BUILDERS:
        if section := build(stored):
            section.is_synthetic = any(run.is_synthetic for run in stored.runs if run.schema in schemas)
            section.notes[:0] = [_SYNTHETIC] * section.is_synthetic
            sections.append(section)
    return sections

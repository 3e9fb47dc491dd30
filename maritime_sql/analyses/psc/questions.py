"""The ships to make suggestions for, from the options or from a file, and the clues about them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

from maritime_sql.analyses.psc.dimensions import BANDS
from maritime_sql.analyses.psc.names import resolve_item
from maritime_sql.analyses.psc.spellings import ais_types, flags_of, ship_types_of
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import literal
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.options.psc import SuggestOptions

PROFILE = ("ship_type", "flag", "port", *BANDS)
ONE_SHIP = "ship"


class Asked(NamedTuple):
    stated: Table
    """`ship, dimension, stated, amount`, with a row for every dimension of the profile."""
    found: Table
    """`ship, code`"""
    rejects: Table | None = None
    facts: dict[str, Any] | None = None
    """About the reading of the file."""


def ask_from_options(runner: Runner, options: SuggestOptions, names: Table) -> Asked:
    amounts = {
        "age_band": options.age,
        "deadweight_band": options.deadweight,
        "tonnage_band": options.tonnage,
    }
    given = runner.run(
        "psc/clues",
        "stated_by_options",
        "found_by_options",
        ship=ONE_SHIP,
        dimensions=list(PROFILE),
        texts=[(getattr(options, name, None) or "").strip() for name in PROFILE],
        amounts=[amounts.get(name) for name in PROFILE],
        codes=[resolve_item(names, text, "found", options.level) for text in options.found],
    )
    return Asked(given.stated_by_options, given.found_by_options)


def ask_from_file(runner: DuckRunner, options: SuggestOptions) -> Asked:
    from maritime_sql.analyses.psc.files import FileSource

    # How the history is laid out says nothing about this file.
    own = replace(options, column=(), sheet=None, delimiter=None, codes=None, ids=None, detention_list=None)
    files = FileSource(runner, options.ships, own, are_questions=True)
    ships = files.read({*PROFILE, *BANDS.values(), "build_year"})
    # A ship with no inspection date is being inspected now.
    amounts = BANDS | {"age_band": f"coalesce(age_years, {date.today().year} - build_year)"}
    ship = "CAST(inspection_id AS VARCHAR) AS ship"
    selects = [
        f"SELECT {ship}, {literal(name)} AS dimension, CAST({name if name in files.columns else 'NULL'} AS "
        f"VARCHAR) AS stated, CAST({amounts.get(name, 'NULL')} AS DOUBLE) AS amount FROM {{ships}}"
        for name in PROFILE
    ]
    stated = runner.query(
        "psc/stated", "\nUNION ALL\n".join(selects), portable=False, ships=ships.inspections
    )
    found = runner.query(
        "psc/found", f"SELECT {ship}, code FROM {{codes}}", portable=False, codes=ships.deficiencies
    )
    return Asked(stated.materialize(), found, ships.rejects, ships.facts)


def stated_dimensions(runner: Runner, asked: Asked) -> set[str]:
    return {row[0] for row in runner.output("psc/clues", "distinctly_stated", stated=asked.stated).rows()}


def find_clues(
    runner: Runner, asked: Asked, history_values: Table, dimensions: Sequence[str], digits: int
) -> Outputs:
    """`questions`, `question_clues`, and the `matches` of what was stated with the history's values."""
    known = runner.run(
        "psc/clues", "known_values", "distinctly_stated", history_values=history_values, stated=asked.stated
    )
    synonyms = _synonyms(known.known_values.rows(), known.distinctly_stated.rows())
    matched = runner.run(
        "psc/clues",
        "matches",
        "asked_profiles",
        stated=asked.stated,
        dimensions=["", *dimensions],
        synonyms=synonyms or [["", "", ""]],
        **known,
    )
    clues = runner.output("psc/clues", "profile_clues", profiles=matched.asked_profiles)
    found = runner.run(
        "psc/clues",
        "questions",
        "question_clues",
        stated=asked.stated,
        found=asked.found,
        asked_clues=clues,
        digits=digits,
    )
    return Outputs(found | {"matches": matched.matches})


def _synonyms(known: list[tuple[Any, ...]], stated: list[tuple[Any, ...]]) -> list[list[str]]:
    """Each stated ship type and flag that the history has, as `[dimension, stated, the history's value]`."""

    def texts(rows: list[tuple[Any, ...]], dimension: str) -> dict[str, int]:
        return {row[1]: 1 for row in rows if row[0] == dimension and row[1]}

    flags = {
        meaning.code or flag.casefold(): flag for flag, meaning in flags_of(texts(known, "flag")).items()
    }
    meant = {
        ("flag", text): flags.get(meaning.code or text.casefold())
        for text, meaning in flags_of(texts(stated, "flag")).items()
    }
    broad = ais_types()
    types = {name.casefold(): name for name in texts(known, "ship_type")}
    covered = {broad[name]: broad[name] for name in types.values() if name in broad} | types
    for text, (name, _) in ship_types_of(texts(stated, "ship_type")).items():
        # A history with AIS types has "tanker" where the ship is an oil tanker.
        meant["ship_type", text] = covered.get(name.casefold()) or types.get(broad.get(name, ""))
    return [[*key, value] for key, value in meant.items() if value]

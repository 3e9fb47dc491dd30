"""Makes one row per inspection from its descriptions, with every field in its standard form."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypedDict

from maritime_sql.analyses.psc.fields import DETAILS, INSPECTION_FIELDS, null_of
from maritime_sql.analyses.psc.spellings import Meaning, flags_of, ship_types_of
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.engine.tables import Table

_RESPELT: dict[str, Callable[[Mapping[str, int]], dict[str, Meaning]]] = {
    "ship_type": ship_types_of,
    "flag": flags_of,
}


class Unreadable(TypedDict):
    field: str
    readable: int
    unreadable: int
    example: str


def select(runner: Runner, name: str, columns: Mapping[str, str], rest: str, **tables: Table) -> Table:
    """A view with these columns, each given as SQL, and the rest of the query."""
    listed = ",\n    ".join(f"{sql} AS {identifier(column)}" for column, sql in columns.items())
    return runner.query(f"psc/{name}", f"SELECT\n    {listed}\n{rest}", portable=False, **tables)


def merge_descriptions(runner: Runner, descriptions: Table, deficiencies: Table | None) -> Table:
    """One row per inspection, which is detained if any row says so. The input's own columns keep every value.

    Where files overlap, `deficiencies` says how many codes each inspection has.
    """
    names = [name for name in descriptions.columns() if name not in ("inspection_id", "_origin")]
    merged = {"inspection_id": "inspection_id"} | {name: f"min({identifier(name)})" for name in names}
    merged |= {name: f"max({name})" for name in ("detained", "n_deficiencies")}
    merged["_listed"] = "CAST(sum(_listed) AS BIGINT)"
    rows = "FROM {descriptions}"
    if deficiencies:
        counts = "SELECT inspection_id, count(*) AS _n FROM {deficiencies} GROUP BY ALL"
        rows += f"\nLEFT JOIN ({counts}) USING (inspection_id)"
        merged["_listed"] = "min(_n)"
    others = [name for name in names if name not in INSPECTION_FIELDS and not name.startswith("_")]
    for name in _varying(runner, descriptions, others):
        merged[name] = f"string_agg(DISTINCT {identifier(name)}, '; ' ORDER BY {identifier(name)})"
    tables = {"descriptions": descriptions} | ({"deficiencies": deficiencies} if deficiencies else {})
    return select(runner, "merged", merged, f"{rows}\nGROUP BY inspection_id", **tables).materialize()


def find_unreadable(runner: Runner, described: Table, fields: Sequence[str]) -> list[Unreadable]:
    if not fields:
        return []
    counts = {
        name: f"(count({name}), count(_unread_{name}) FILTER ({name} IS NULL), min(_unread_{name}))"
        for name in fields
    }
    found = select(runner, "unreadable", counts, "FROM {described}", described=described).record()
    return [
        Unreadable(field=name, readable=readable, unreadable=unreadable, example=example)
        for name, (readable, unreadable, example) in found.items()
        if unreadable
    ]


def standard_form(runner: Runner, rows: Table, columns: Collection[str], **given: str) -> Table:
    """A view in the form of `psc.inspections`, with these columns of `rows` and null for the other fields.

    `given` has SQL for columns that are made another way.
    """

    def column(name: str) -> str:
        return f"r.{identifier(name)}" if name in columns else null_of(name)

    form = {"inspection_id": "r.inspection_id"} | {name: column(name) for name in DETAILS}
    form["imo"] = f"CAST({column('imo')} AS VARCHAR)"
    form["age_years"] = (
        f"coalesce({column('age_years')}, year({column('inspection_date')}) - {column('build_year')})"
    )
    codes = {name: null_of(name) for name in _RESPELT}
    for name in _RESPELT.keys() & columns:
        form[name], codes[name] = _respelt(runner, rows, name)
    imo = f"try_cast({column('imo')} AS BIGINT)"
    form["ship_type_code"] = codes["ship_type"]
    form |= {name: column(name) for name in sorted(columns) if name not in INSPECTION_FIELDS}
    form |= {
        "n_deficiencies": column("n_deficiencies"),
        "flag_code": codes["flag"],
        "imo_is_valid": f"{imo} BETWEEN 1000000 AND 9999999 AND has_imo_check_digit({imo})",
        "from_detention_list": f"coalesce({column('from_detention_list')}, FALSE)",
    }
    return select(runner, "inspections", form | given, "FROM {rows} AS r", rows=rows)


def _respelt(runner: Runner, rows: Table, name: str) -> tuple[str, str]:
    """SQL for the standard name and the code of a ship type or flag. The commonest are looked up first."""
    rest = f"FROM {{rows}} WHERE {name} IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1"
    counts = dict(select(runner, "spellings", {"written": name, "n": "count(*)"}, rest, rows=rows).rows())
    meanings = _RESPELT[name](counts)

    def lookup(texts: Mapping[str, str | None]) -> str:
        found = f"meaning_of(r.{name}, {literal(list(texts))}, {literal(list(texts.values()))})"
        return found if texts else null_of(name)

    names = lookup({text: meaning.name for text, meaning in meanings.items() if meaning.name != text})
    codes = lookup({text: meaning.code for text, meaning in meanings.items() if meaning.code})
    return f"coalesce({names}, r.{name})", codes


def _varying(runner: Runner, descriptions: Table, names: list[str]) -> list[str]:
    """The columns that have two values in some inspection. Only they need the slow way of merging."""
    if not names:
        return []
    differs = {name: f"min({identifier(name)}) <> max({identifier(name)})" for name in names}
    each = select(runner, "differing", differs, "FROM {rows} GROUP BY inspection_id", rows=descriptions)
    found = runner.query(
        "psc/varying", "SELECT bool_or(COLUMNS(*)) FROM {each} AS e", portable=False, each=each
    )
    return [name for name, varies in zip(names, found.row(), strict=True) if varies]

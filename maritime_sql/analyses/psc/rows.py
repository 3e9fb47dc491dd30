"""The rows of all layouts under the fields' names. A column is parsed only if an analysis wants it."""

from collections.abc import Collection, Sequence
from pathlib import PurePath
from typing import NamedTuple

from maritime_sql.analyses.psc.fields import INSPECTION_FIELDS, null_of
from maritime_sql.analyses.psc.identity import IdScope, inspection_id
from maritime_sql.analyses.psc.inspections import select
from maritime_sql.analyses.psc.layouts import Layout
from maritime_sql.analyses.psc.values import Value, values_of
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.engine.tables import Table


class _Part(NamedTuple):
    layout: Layout
    values: dict[str, Value]
    id_sql: str


class RowTables(NamedTuple):
    code_rows: Table
    """`inspection_id, written, description, ground_for_detention, origin`"""
    traced_rows: Table
    """`inspection_id, written, _file, _row, _text`, for rejects."""
    identified: list[Table]
    """Each layout's wanted columns, unparsed, with `_file`, `_psc_id` and `_psc_codes`."""


class Rows:
    def __init__(
        self, runner: Runner, layouts: list[Layout], zone: str, ids: IdScope, are_questions: bool
    ) -> None:
        self._runner = runner
        self.files = [file for layout in layouts for file in layout.raw.files]
        prefix = None
        if ids == "per-file":
            are_names_unique = len({PurePath(file).stem for file in self.files}) == len(self.files)
            prefix = f"{'parse_filename(_file, true)' if are_names_unique else '_file'} || ':'"
        self._parts = []
        for layout in layouts:
            values = values_of(layout, zone)
            sql = {name: value.sql for name, value in values.items()}
            key = inspection_id(layout, sql, prefix=prefix, are_questions=are_questions)
            self._parts.append(_Part(layout, values, key if len(layouts) == 1 else f"CAST({key} AS VARCHAR)"))
        names = (
            name
            for layout, values, _ in self._parts
            for name in values
            if name in INSPECTION_FIELDS or name in layout.others
        )
        self.columns = list(dict.fromkeys(names))
        """What the input says about an inspection."""

    def tables(self, wanted: Collection[str]) -> RowTables:
        code_rows, traced_rows, identified = [], [], []
        for layout, values, id_sql in self._parts:
            rows, keys = layout.raw.rows, f"{id_sql} AS _psc_id, {values['code'].sql} AS _psc_codes, _file"
            traced = f"SELECT {id_sql} AS inspection_id, {values['code'].sql} AS written, _file, _row, _text"
            traced_rows.append(self._query("traced_rows", f"{traced} FROM {{rows}}", rows=rows))

            columns = _columns_behind(values, [*wanted, "code_name", "ground_for_detention"])
            table = self._query(
                "identified", f"SELECT {', '.join([keys, *columns])} FROM {{rows}}", rows=rows
            )
            # Reading a plain id again costs less than keeping the rows.
            is_plain = id_sql in map(identifier, layout.raw.columns)
            identified.append(table if is_plain else table.materialize())

            name, ground = (_sql(values, field) for field in ("code_name", "ground_for_detention"))
            sql = (
                f"SELECT _psc_id AS inspection_id, _psc_codes AS written, {name} AS description,\n"
                f"    {ground} AS ground_for_detention, _file AS origin\nFROM {{rows}}"
            )
            code_rows.append(self._query("code_rows", sql, rows=identified[-1]))
        return RowTables(self._runner.union(code_rows), self._runner.union(traced_rows), identified)

    def parsed(self, wanted: Sequence[str]) -> list[str]:
        """The wanted fields that can be unreadable."""
        return [name for name in wanted if any(_written(part.values, name) for part in self._parts)]

    def descriptions(self, tables: RowTables, wanted: Sequence[str], written_totals: Table) -> Table:
        """One row per distinct thing that a file says of an inspection, with `_listed`, its number of codes.

        Rows are grouped before they are parsed, as most repeat the row above. `_unread_<field>` has the text
        of a value that could not be read.
        """
        # The name of a single file says nothing, and is added last because it is long.
        file = ["_file"] if len(self.files) > 1 else []
        selects = []
        for (_, values, _), rows in zip(self._parts, tables.identified, strict=True):
            keys = ", ".join(f"r.{column}" for column in ["_psc_id", *file, *_columns_behind(values, wanted)])
            sql = (
                f"SELECT {keys}, CAST(sum(t.n_codes) AS BIGINT) AS _psc_listed\n"
                "FROM {rows} AS r\nLEFT JOIN {written_totals} AS t ON r._psc_codes = t.written\n"
                "WHERE r._psc_id IS NOT NULL\nGROUP BY ALL"
            )
            grouped = self._query("grouped", sql, rows=rows, written_totals=written_totals)

            fields = {"inspection_id": "_psc_id", "_listed": "_psc_listed"} | (
                {"_origin": "_file"} if file else {}
            )
            fields |= {name: _sql(values, name) for name in wanted}
            for name in self.parsed(wanted):
                text = _written(values, name) or "CAST(NULL AS VARCHAR)"
                fields[f"_unread_{name}"] = f"CASE WHEN {fields[name]} IS NULL THEN {text} END"
            selects.append(select(self._runner, "descriptions", fields, "FROM {grouped}", grouped=grouped))
        stored = self._runner.union(selects).materialize()
        named = f"SELECT *, {literal(self.files[0])} AS _origin FROM {{stored}}"
        return stored if file else self._query("descriptions", named, stored=stored)

    def _query(self, name: str, sql: str, **tables: Table) -> Table:
        return self._runner.query(f"psc/{name}", sql, portable=False, **tables)


def _sql(values: dict[str, Value], name: str) -> str:
    return values[name].sql if name in values else null_of(name)


def _written(values: dict[str, Value], name: str) -> str | None:
    return values[name].written if name in values else None


def _columns_behind(values: dict[str, Value], names: Collection[str]) -> list[str]:
    columns = (identifier(column) for name in names if name in values for column in values[name].columns)
    return list(dict.fromkeys(columns))

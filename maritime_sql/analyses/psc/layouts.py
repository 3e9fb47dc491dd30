"""Finds which column holds which field. Files of one call may differ, as inspections and deficiencies do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from maritime_sql.analyses.psc.fields import FIELDS, column_name
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.ingest.names import check_fields, chosen_columns, folded, match
from maritime_sql.ingest.tables import RawTable

_NUMBERED_CODE = re.compile(r"(deficiencycode|deficiency|defcode|def|code)\d{1,3}")
# Columns that `load psc` derives. Reading its output again must not make them the input's own.
_DERIVED = ("category", "ship_type_code", "n_deficiencies")


@dataclass
class Layout:
    raw: RawTable
    fields: dict[str, str]
    """The column of each field that has one."""
    code_columns: list[str]
    others: dict[str, str]
    """The remaining columns, by the name that they get in `inspections`."""
    files: Sequence[str] = ()
    """Given where the input has several."""

    def sentence(self) -> str:
        pairs = [
            f"{field}={column}" for field, column in self.fields.items() if folded(column) != folded(field)
        ]
        return f"Recognised {', '.join(pairs)}." if pairs else ""


def find_layouts(raw: RawTable) -> list[Layout]:
    """One layout for each set of columns that some file fills."""
    check_fields(raw.options.column, FIELDS)
    for field in chosen_columns(raw.options.column):
        raw.find(field)
    runner = raw.runner
    if len(runner.rows(Step("psc/files", f"SELECT DISTINCT _file FROM {raw.name} LIMIT 2"))) < 2:
        return [_layout(raw)]
    counts = ", ".join(f"count({identifier(column)})" for column in raw.columns)
    files: dict[tuple[str, ...], list[str]] = {}
    for file, *filled in runner.rows(
        Step("psc/filled", f"SELECT _file, {counts} FROM {raw.name} GROUP BY 1")
    ):
        columns = tuple(column for column, count in zip(raw.columns, filled, strict=True) if count)
        files.setdefault(columns, []).append(file)
    layouts = []
    for at, (columns, labels) in enumerate(sorted(files.items())):
        name = f"{raw.name}_layout_{at}"
        rows = f"SELECT * FROM {raw.name} WHERE list_contains({literal(sorted(labels))}, _file)"
        runner.view(Step(f"psc/{name}", rows))
        own = {column: raw.columns[column] for column in columns}
        layout = _layout(replace(raw, name=name, label=min(labels), columns=own))
        layouts.append(replace(layout, files=labels))
    return layouts


def _layout(raw: RawTable) -> Layout:
    fields = {
        field: column
        for field, header in chosen_columns(raw.options.column).items()
        if (column := match(raw.columns, [header]))
    }
    free = [column for column in raw.columns if column not in fields.values()]
    numbered = [column for column in free if _NUMBERED_CODE.fullmatch(folded(column))]
    is_wide = "code" not in fields and numbered and not match(free, ["code"])
    for field, described in FIELDS.items():
        column = None if field in fields else match(free, [field, *described.synonyms])
        if column and not (field.startswith("code") and (is_wide or _is_a_count(raw, column))):
            fields[field] = column
            free.remove(column)
    code_columns = numbered if is_wide else [fields["code"]] if "code" in fields else []
    others: dict[str, str] = {}
    for column in free:
        name = column_name(column) or "column"
        if column not in code_columns and name not in _DERIVED and not _is_padding(raw, column):
            while name in others or name in FIELDS:
                name += "_2"
            others[name] = column
    return Layout(raw, fields, code_columns, others)


def _is_padding(raw: RawTable, column: str) -> bool:
    """A separator at the end of each line makes a column with no name and no value."""
    if not re.fullmatch(r"column\d+", column):
        return False
    return not raw.runner.row(Step("psc/filled", f"SELECT count({raw.text(column)}) FROM {raw.name}"))[0]


def _is_a_count(raw: RawTable, column: str) -> bool:
    """A column called "deficiencies" may hold their codes or their number."""
    if folded(column) != "deficiencies":
        return False
    is_small = rf"regexp_full_match({raw.id(column)}, '\d{{1,3}}')"
    return bool(raw.runner.row(Step("psc/is_a_count", f"SELECT bool_and({is_small}) FROM {raw.name}"))[0])

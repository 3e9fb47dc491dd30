"""Finds which column holds which field. The files of one run may have different columns."""

import re
from collections.abc import Collection
from typing import NamedTuple

from maritime_sql.analyses.psc.fields import DERIVED, DETAILS, FIELDS, KINDS, UNITS, column_name
from maritime_sql.ingest.fields import ColumnFacts, Field, Resolved, chosen_in, resolve
from maritime_sql.ingest.names import folded, match
from maritime_sql.ingest.tables import RawTable

_NUMBERED_CODE = re.compile(r"(deficiencycode|deficiency|defcode|def|code)\d{1,3}")


class Layout(NamedTuple):
    """The files that have one set of columns."""

    raw: RawTable
    found: Resolved
    code_columns: list[str]
    others: dict[str, str]
    """The remaining columns, by the name that they get in `psc.inspections`."""

    @property
    def fields(self) -> dict[str, str]:
        return self.found.columns

    def facts(self, wanted: Collection[str]) -> ColumnFacts:
        """Which columns a run that wants these details of an inspection uses."""
        others = [column for name, column in self.others.items() if name in wanted]
        facts = self.found.facts(UNITS, [*self.code_columns, *others])
        unwanted = DETAILS.keys() - wanted
        unused = {*facts["unused"], *(each["column"] for each in facts["used"] if each["field"] in unwanted)}
        facts["used"] = [each for each in facts["used"] if each["field"] not in unwanted]
        facts["unused"] = [column for column in self.raw.columns if column in unused]
        return facts


def find_layouts(raw: RawTable) -> list[Layout]:
    chosen_in(raw, FIELDS, raw.config.chosen)  # Refuses a `--column` that no file has.
    return [_layout(part) for part in raw.by_header()]


def _layout(raw: RawTable) -> Layout:
    numbered = [column for column in raw.columns if _NUMBERED_CODE.fullmatch(folded(column))]
    is_wide = numbered and "code" not in raw.config.chosen and not match(raw.columns, ["code"])
    found = resolve(raw, FIELDS, lenient=True, skip=numbered if is_wide else ())
    if is_wide:
        found.columns.pop("code", None)
    if found.get("imo"):
        # Only beside an IMO number is a bare "name" surely the ship's.
        found.take(Field("ship_name", [re.compile("^name$")]))
    code_columns = numbered if is_wide else [found.require("code")] if found.get("code") else []
    others: dict[str, str] = {}
    for column in found.unused:
        name = column_name(column) or "column"
        # A separator at the end of each line makes a column with no name and no value.
        is_padding = re.fullmatch(r"column\d+", column) and not holds(raw, f"count({raw.text(column)}) > 0")
        if name not in DERIVED and not is_padding:
            while name in others or name in KINDS:
                name += "_2"
            others[name] = column
    return Layout(raw, found, code_columns, others)


def holds(raw: RawTable, aggregate: str, distinct: str | None = None) -> bool:
    """Whether a condition on all rows is true. It runs faster on the `distinct` values of its one column."""
    rows = f"(SELECT DISTINCT {distinct} FROM {{rows}})" if distinct else "{rows}"
    return bool(raw.runner.query("psc/holds", f"SELECT {aggregate} FROM {rows}", rows=raw.rows).row()[0])

"""Reads inspections and their deficiencies from files, or from tables in Python."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from maritime_sql.analyses.psc.history import ALWAYS_READ, History, totals_of, with_dependencies
from maritime_sql.analyses.psc.identity import refuse_shared_id
from maritime_sql.analyses.psc.inspections import (
    Unreadable,
    find_unreadable,
    merge_descriptions,
    standard_form,
)
from maritime_sql.analyses.psc.layouts import find_layouts
from maritime_sql.analyses.psc.names import name_items
from maritime_sql.analyses.psc.outcomes import from_detention_list
from maritime_sql.analyses.psc.rows import Rows, RowTables
from maritime_sql.analyses.psc.summary import unmatched_ids, unreadable_values
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import literal
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.errors import InputError, option_name
from maritime_sql.ingest.tables import read_table
from maritime_sql.ingest.tally import tally_rows
from maritime_sql.options.psc import PscOptions

_COMPARED_BETWEEN_FILES = ("ship_name", "ship_type", "flag", "port")


class FileSource:
    """With `are_questions`, the rows are ships to make suggestions for, which need no id or date."""

    def __init__(
        self, runner: DuckRunner, source: object, options: PscOptions, *, are_questions: bool = False
    ) -> None:
        self._runner, self._options = runner, options
        self._raw = read_table(runner, source, options, rows_from=r"deficien|defect")
        self._layouts = find_layouts(self._raw)
        self._are_questions = are_questions
        self.label = self._raw.label
        self.has_codes = any(layout.code_columns for layout in self._layouts)
        self.has_counts = any("n_deficiencies" in layout.fields for layout in self._layouts)

    def require_deficiencies(self) -> None:
        if not (self.has_codes or self.has_counts):
            count_hint = f"For their number alone, use {option_name('column', 'n_deficiencies=NAME')}."
            raise self._layouts[0].found.refusal("code", count_hint)

    @cached_property
    def rows(self) -> Rows:
        options = self._options
        return Rows(self._runner, self._layouts, options.timezone, options.ids, self._are_questions)

    @property
    def columns(self) -> list[str]:
        columns = self.rows.columns
        ages = ["age_years"] if {"inspection_date", "build_year"} <= {*columns} else []
        outcomes = ["detained"] if self._options.detention_list else []
        return list(dict.fromkeys([*columns, *ages, *outcomes, "n_deficiencies", "from_detention_list"]))

    def read(self, wanted: Collection[str]) -> History:
        runner, options, rows = self._runner, self._options, self.rows
        has_many_files = len(rows.files) > 1
        needed = {"imo", *with_dependencies(wanted), *(_COMPARED_BETWEEN_FILES if has_many_files else ())}
        columns = list(dict.fromkeys([*ALWAYS_READ, *(name for name in rows.columns if name in needed)]))
        tables = rows.tables(columns)
        codes, rejects, facts = self._read_codes(tables)

        described = rows.descriptions(tables, columns, codes.written_totals)
        n_descriptions, n_inspections = runner.output(
            "psc/inspections",
            "id_totals",
            descriptions=described,
            has_integer_ids=described.columns()["inspection_id"] != "VARCHAR",
        ).row()
        if not n_inspections:
            raise InputError(f"{self._raw.label} holds no inspection.")
        has_repeats = n_descriptions > n_inspections
        described = self._with_list_marks(described, has_repeats)
        deficiencies = codes.listed
        facts["unmatched"] = self._unmatched(described)
        if has_repeats:
            comparable = standard_form(runner, described, columns, _origin="r._origin")
            refuse_shared_id(runner, comparable, codes.listed, options.ids)
            if has_many_files:
                deficiencies = runner.output("psc/inspections", "deficiencies", listed=codes.listed)
                facts["copies"] = facts["coded_deficiencies"] - deficiencies.count()
                facts["coded_deficiencies"] = deficiencies.count()
            described = merge_descriptions(runner, described, deficiencies if has_many_files else None)
        facts["unreadable"] = _checked(find_unreadable(runner, described, rows.parsed(columns)))

        # Codes count before a stated number. Where there are codes, an inspection with neither is clean.
        count = "coalesce(nullif(r._listed, 0), r.n_deficiencies" + (")" if self._has_only_counts else ", 0)")
        inspections = standard_form(runner, described, columns, n_deficiencies=count)
        if self.has_codes and self.has_counts:
            facts |= runner.output("psc/inspections", "miscounted", described=described).record()
        names, name_facts = name_items(runner, codes.input_names, options.codes, options.codes_encoding)
        facts |= name_facts | totals_of(runner, inspections)
        facts["columns"] = [layout.facts(needed) for layout in self._layouts]
        return History(inspections, deficiencies, codes.codes, names, rejects, facts)

    @property
    def _has_only_counts(self) -> bool:
        return self.has_counts and not self.has_codes

    def _read_codes(self, tables: RowTables) -> tuple[Outputs, Table, dict[str, Any]]:
        runner, rejects = self._runner, self._raw.bad_lines
        outputs = ("written_totals", "totals", "codes", "listed", "input_names")
        codes = runner.run("psc/codes", *outputs, code_rows=tables.code_rows)
        n_rows, n_rejects, n_listed = codes.totals.row()
        rows_read = n_rows + rejects.count()
        if n_rejects:
            traced = {"traced_rows": tables.traced_rows, "written_totals": codes.written_totals}
            rejects = runner.output("psc/codes", "rejects", bad_lines=rejects, **traced)
        hints = {
            "malformed code": "A code has five digits, such as 07105. "
            f"{option_name('column', 'code=NAME')} picks another column.",
            "no inspection id": f"{option_name('column', 'inspection_id=NAME')} picks another column.",
        }
        tally = tally_rows(runner, rejects, rows_read, max_rejects=self._options.max_rejects, hints=hints)
        facts = {"tally": tally._asdict(), "file_notes": self._raw.summary, "coded_deficiencies": n_listed}
        return codes, rejects, facts

    def _with_list_marks(self, descriptions: Table, has_repeats: bool) -> Table:
        """Fill in `from_detention_list` from the option, a column or each file's outcomes, in that order."""
        is_list = self._options.detention_list
        if is_list is None:
            dated = [
                file for each in self._layouts if "detention_date" in each.fields for file in each.raw.files
            ]
            by_file = from_detention_list(self._runner, descriptions, has_repeats, dated)
            marks = f"coalesce(from_detention_list, {by_file}) AS from_detention_list"
        else:
            marks = f"{literal(is_list)} AS from_detention_list" + (", TRUE AS detained" if is_list else "")
        sql = f"SELECT * REPLACE ({marks}) FROM {{descriptions}}"
        return self._runner.query("psc/marked", sql, portable=False, descriptions=descriptions)

    def _unmatched(self, descriptions: Table) -> dict[str, Any] | None:
        """With separate tables, the deficiencies whose inspection is not in the other."""
        files = [file for layout in self._layouts if not layout.code_columns for file in layout.raw.files]
        # A file of deficiencies that has its own dates needs no table of inspections.
        dates = {"inspection_date", "detention_date"}
        if not files or all(dates & layout.fields.keys() for layout in self._layouts if layout.code_columns):
            return None
        found = self._runner.output(
            "psc/inspections", "unmatched", descriptions=descriptions, inspection_files=files
        ).record()
        if found["unmatched"] and not found["matched"]:
            raise InputError(
                f"{unmatched_ids(found)}, and the two share none. "
                f"{option_name('column', 'inspection_id=NAME')} picks another column."
            )
        return found if found["unmatched"] else None


def _checked(problems: list[Unreadable]) -> list[Unreadable]:
    for problem in problems:
        if problem["unreadable"] > max(problem["readable"], 1):
            field = problem["field"]
            hint = f"{option_name('time_format')} says how dates are written. " * (field == "inspection_date")
            raise InputError(
                f"{unreadable_values(problem)}. {hint}{option_name('column', f'{field}=NAME')} picks "
                "another column."
            )
    return problems

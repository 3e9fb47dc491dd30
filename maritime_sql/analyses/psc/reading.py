"""Reads PSC input, or what `load psc` stored, for every PSC command."""

from collections.abc import Collection
from dataclasses import dataclass

from maritime_sql.analyses.psc import inspections
from maritime_sql.analyses.psc.code_names import make_item_names
from maritime_sql.analyses.psc.fields import INSPECTION_FIELDS
from maritime_sql.analyses.psc.layouts import Layout, find_layouts
from maritime_sql.analyses.psc.names import make_ship_types
from maritime_sql.analyses.psc.rows import Rows
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, identifier
from maritime_sql.errors import InputError
from maritime_sql.ingest.loading import account
from maritime_sql.ingest.names import no_column
from maritime_sql.ingest.tables import read_table
from maritime_sql.options.psc import PscOptions
from maritime_sql.units import counted

_ROW_COLUMNS = ("code", "code_name", "ground_for_detention", "imo", "inspection_date", "_file")
_ONLY_UNPARSED = Step("psc/psc_rejects", "SELECT * FROM unparsed_lines")
_MENDS = {
    "malformed code": "A code has five digits, such as 07105; --column code=NAME picks another column.",
    "no inspection id": "--column inspection_id=NAME picks another column.",
}


@dataclass
class PscInput:
    """Comes with `found_codes(inspection_id, code, code_number, ground_for_detention)`, which has a row for
    each repeat, `seen_codes(code, code_number)`, `item_names(item, name)` and `psc_rejects`.
    """

    runner: DuckRunner
    columns: list[str]
    """What the input says about an inspection."""
    inspections: int
    summary: list[str]
    rows: Rows | None = None
    """None for stored data."""

    def make_inspections(self, wanted: Collection[str]) -> None:
        """Make the table `inspections`, with the outcome and the wanted columns filled in."""
        wanted = {"detained", *wanted, *(("inspection_date", "build_year") if "age_years" in wanted else ())}
        columns = [name for name in self.columns if name in wanted]
        if self.rows is None:
            inspections.complete(self.runner, self.runner.stored["psc.inspections"], columns)
            return
        columns = [name for name in columns if name in self.rows.names]
        self.summary += inspections.gather(self.runner, self.rows, columns)
        inspections.complete(self.runner, "gathered", columns)


def read_psc(
    runner: DuckRunner,
    source: object,
    options: PscOptions,
    *,
    needs_codes: bool = True,
    are_questions: bool = False,
) -> PscInput:
    """`are_questions` says that the rows are ships to suggest for, which need no id or date."""
    make_ship_types(runner)
    if source is None:
        return _read_stored(runner, options)
    raw = read_table(runner, source, options, "psc_input")
    layouts = find_layouts(raw)
    if needs_codes and not any(layout.code_columns for layout in layouts):
        raise no_column(raw.label, "code", raw.columns)
    rows = Rows(layouts, are_questions=are_questions)
    (runner.view if rows.are_ids_plain else runner.table)(rows.step("psc_rows", _ROW_COLUMNS))
    for step in ("cells", "cell_entries", "entry_codes", "cell_codes"):
        runner.table(f"psc/{step}")
    row_count, faults, listed = runner.row("psc/row_totals")
    runner.alias(raw.unparsed, "unparsed_lines")
    if faults:
        runner.view(rows.step("traced_rows", ("code", "_file", "_row", "_text")))
    runner.table("psc/psc_rejects" if faults else _ONLY_UNPARSED)
    tally = account(runner, row_count + runner.count(raw.unparsed), "psc_rejects", mends=_MENDS)
    summary = [tally.sentence(), *raw.summary, *filter(None, dict.fromkeys(map(Layout.sentence, layouts)))]

    count = inspections.count_inspections(runner, "psc_rows")
    if not count:
        raise InputError(f"{raw.label} holds no inspection.")
    runner.view("psc/listed_codes")
    runner.view("psc/seen_codes")
    if is_one_file := layouts[0].raw is raw:
        runner.alias("listed_codes", "found_codes")
    deficiencies = listed if is_one_file else runner.table("psc/merged_codes", "found_codes")
    copies = f" {listed - deficiencies:,} more were copies from another file." * (listed > deficiencies)
    summary += [f"They hold {totals(count, deficiencies)}.{copies}", *_unmatched(runner, layouts)]

    runner.view("psc/descriptions", has_descriptions="code_name" in rows.names)
    runner.table("psc/input_names")
    summary += make_item_names(runner, options)
    columns = rows.inspection_columns
    has_age = {"inspection_date", "build_year"} <= {*columns}
    return PscInput(runner, list(dict.fromkeys(columns + ["age_years"] * has_age)), count, summary, rows)


def _unmatched(runner: DuckRunner, layouts: list[Layout]) -> list[str]:
    """With separate tables, a sentence on the deficiencies whose inspection is not in the other."""
    files = [file for layout in layouts if not layout.code_columns for file in layout.files]
    if not files:
        return []
    matched, unmatched, example = runner.row("psc/unmatched", inspection_files=files)
    problem = f"The table of inspections lacks {counted(unmatched, 'id')} of deficiencies, such as {example}"
    if unmatched and not matched:
        raise InputError(f"{problem}, and the two share none. {_MENDS['no inspection id']}")
    return [f"{problem}; they are kept as inspections too."] if unmatched else []


def totals(inspections: int, deficiencies: int) -> str:
    return f"{counted(inspections, 'inspection')} with {counted(deficiencies, 'deficiency', 'deficiencies')}"


def _read_stored(runner: DuckRunner, options: PscOptions) -> PscInput:
    stored, deficiencies, codes = (
        runner.stored.get(f"psc.{name}") for name in ("inspections", "deficiencies", "codes")
    )
    if not (stored and deficiencies and codes):
        raise InputError("There is no input. Name a file, or a --db that `load psc` has filled.")
    runner.inputs.append({"table": "psc.inspections"})
    found = f"SELECT *, CAST(code AS INTEGER) AS code_number FROM {deficiencies}"
    runner.view(Step("psc/found_codes", found))
    runner.table(Step("psc/seen_codes", "SELECT DISTINCT code, code_number FROM found_codes"))
    runner.view(Step("psc/input_names", f"SELECT code AS item, name FROM {codes} WHERE name IS NOT NULL"))
    runner.table("psc/no_rejects", "psc_rejects")
    names = [name for name in runner.columns(stored) if name not in ("inspection_id", "ship_type_code")]
    fields = [name for name in names if name in INSPECTION_FIELDS]
    counts = ", ".join(f"count({identifier(name)})" for name in fields)
    count, *filled = runner.row(Step("psc/filled", f"SELECT count(*), {counts} FROM {stored}"))
    empty = {name for name, values in zip(fields, filled, strict=True) if not values}
    summary = [
        f"The database holds {totals(count, runner.count(deficiencies))}.",
        *make_item_names(runner, options),
    ]
    return PscInput(runner, [name for name in names if name not in empty], count, summary)

"""Any kind of table, from any source, as one view."""

from collections.abc import Iterable
from dataclasses import dataclass

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.errors import InputError
from maritime_sql.ingest import values
from maritime_sql.ingest.names import chosen_columns, folded, match, no_column
from maritime_sql.ingest.part import BAD_LINE, WRONG_WIDTH, Part, copy_rows
from maritime_sql.ingest.parts import Reader
from maritime_sql.ingest.times import DayOrder, time_sql
from maritime_sql.options.reading import ReadingOptions

_ORIGIN = ("_file", "_row", "_text")


@dataclass
class RawTable:
    """The view `name` has the input's columns, and three more.

    `_file` and `_row` say where a row came from (in a text file, its line), and together give the order of
    each file's rows. `_text` is the whole row, for a reject. The view `unparsed` has the lines that are
    not rows, as `(reason, file, row_number, row_text)`.

    `text`, `id`, `number`, `whole_number`, `boolean` and `time` give SQL for a column's values, which is
    NULL where one is missing or unreadable. For the column None it is a typed NULL.
    """

    runner: DuckRunner
    options: ReadingOptions
    name: str
    unparsed: str
    label: str
    columns: dict[str, str]
    """The name and SQL type of each of the input's columns. Text files give VARCHAR."""
    summary: list[str]
    """Sentences about files that were left out."""

    def find(self, field: str, synonyms: Iterable[str] = (), *, required: bool = False) -> str | None:
        """The column that `--column` gives for the field, or else the first with its name or a synonym."""
        chosen = chosen_columns(self.options.column).get(field)
        column = match(self.columns, [chosen] if chosen else [field, *synonyms])
        if column is None and (chosen or required):
            raise no_column(self.label, field, self.columns, chosen)
        return column

    def require(self, field: str, synonyms: Iterable[str] = ()) -> str:
        return str(self.find(field, synonyms, required=True))

    def text(self, column: str | None) -> str:
        return values.text(*self._typed(column))

    def id(self, column: str | None) -> str:
        return values.id_text(*self._typed(column))

    def number(self, column: str | None) -> str:
        return values.number(*self._typed(column))

    def whole_number(self, column: str | None) -> str:
        return values.whole_number(*self._typed(column))

    def boolean(self, column: str | None) -> str:
        return values.boolean(*self._typed(column))

    def time(self, column: str | None, day_order: DayOrder | None = None) -> str:
        """Raises InputError if neither the values, `day_order` nor `--time-format` tell day from month."""
        if column is None:
            return "CAST(NULL AS TIMESTAMP)"
        where = f"the column {column} of {self.label}"
        return time_sql(self.runner, self.name, *self._typed(column), self.options, where, day_order).sql

    def _typed(self, column: str | None) -> tuple[str, str]:
        return (
            ("CAST(NULL AS VARCHAR)", "VARCHAR")
            if column is None
            else (identifier(column), self.columns[column])
        )


def read_table(runner: DuckRunner, source: object, options: ReadingOptions, name: str) -> RawTable:
    """Read paths, folders, globs, "-", Arrow tables, data frames or relations, or a list of them.

    Columns of several files are matched by name, and are NULL for a file that lacks them.
    """
    spellings: dict[str, str] = {}
    selects, labels = [], []
    unparsed = [
        "SELECT '' AS reason, '' AS file, CAST(0 AS BIGINT) AS row_number, '' AS row_text WHERE FALSE"
    ]
    with Reader(runner, options) as reader:
        for at, part in enumerate(reader.parts(source)):
            numbered = _numbered(runner, part, f"{name}_part_{at}")
            reader.release(part)
            cells = ", ".join(
                f"{identifier(column)} AS {identifier(common)}"
                for column, common in _common_names(part, spellings).items()
            )
            is_row = f"NOT {part.is_filler()} AND {part.bad_line or 'NULL'} IS NULL"
            selects.append(
                f"SELECT {cells}, _file, _row, {part.row_text()} AS _text FROM {numbered} WHERE {is_row}"
            )
            if part.bad_line:
                lines = f"{literal(WRONG_WIDTH)}, _file, _row, {BAD_LINE}"
                unparsed.append(f"SELECT {lines} FROM {numbered} WHERE {BAD_LINE} IS NOT NULL")
            labels.append(part.label)
    if not selects:
        raise InputError(" ".join(reader.notes) or "The input holds no table.")
    runner.view(Step(f"ingest/{name}", united(selects, "UNION ALL BY NAME")))
    runner.view(Step(f"ingest/{name}_unparsed", united(unparsed)))
    columns = {column: kind for column, kind in runner.columns(name).items() if column not in _ORIGIN}
    label = labels[0] if len(labels) == 1 else "the input"
    return RawTable(runner, options, name, f"{name}_unparsed", label, columns, reader.notes)


def united(selects: list[str], union: str = "UNION ALL") -> str:
    """A balanced union, since a chain of a thousand would pass the engine's limit on depth."""
    if len(selects) <= 8:
        return f"\n{union}\n".join(selects)
    half = len(selects) // 2
    return f"({united(selects[:half], union)})\n{union}\n({united(selects[half:], union)})"


def _numbered(runner: DuckRunner, part: Part, name: str) -> str:
    """The part's rows with `_file` and `_row`, as something to put after FROM."""
    cells = ", ".join([identifier(column) for column in part.columns if column not in _ORIGIN] or ["NULL"])
    if part.origin:
        rows = f"SELECT {cells}, {part.origin[0]} AS _file, {part.origin[1]} AS _row FROM {part.scan}"
        if part.is_lasting:
            return f"({rows})"
        copy_rows(runner, part, Step("ingest/copy", rows), name)
        return name
    copy_rows(runner, part, Step("ingest/copy", f"SELECT * FROM {part.scan}"), name)
    return f"(SELECT *, {literal(part.label)} AS _file, rowid + {part.first_row} AS _row FROM {name})"


def _common_names(part: Part, spellings: dict[str, str]) -> dict[str, str]:
    """Each column's name as the first file that has it spells it."""
    common: dict[str, str] = {}
    for column in part.columns:
        if column not in _ORIGIN:
            spelling = spellings.setdefault(folded(column), column)
            common[column] = column if spelling in part.columns or spelling in common.values() else spelling
    return common

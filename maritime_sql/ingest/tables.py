"""Any kind of table, from any source, as one view."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError
from maritime_sql.ingest import values
from maritime_sql.ingest.columns import Column, sample_columns
from maritime_sql.ingest.config import ReadingConfig
from maritime_sql.ingest.folders import Skipped
from maritime_sql.ingest.names import folded
from maritime_sql.ingest.part import Part, numbered, reading
from maritime_sql.ingest.parts import Reader
from maritime_sql.ingest.summary import skipped_sentences
from maritime_sql.ingest.tally import no_rejects
from maritime_sql.ingest.text import EncodingError
from maritime_sql.ingest.times import DayOrder, read_times
from maritime_sql.options.reading import ReadingOptions

_ORIGIN = ("_file", "_row", "_text")
_LONGEST_UNION = 16
_STAGE = "ingest/table"


class _Piece(NamedTuple):
    """The rows of one part, under the column names of the whole input."""

    labels: Sequence[str]
    names: tuple[str, ...]
    rows: Table
    bad_lines: Table | None
    has_header: bool


@dataclass
class RawTable:
    """An input as it was written.

    `text`, `country`, `id`, `number`, `whole_number`, `boolean` and `time` give SQL for a column's values,
    which is NULL where one is missing or unreadable. For the column None it is a typed NULL.
    """

    runner: DuckRunner
    config: ReadingConfig
    rows: Table
    """The input's columns and three more. `_file` and `_row` say where a row came from (in a text file, its
    line), and together give the order of each file's rows. `_text` is the whole row, for a reject."""
    bad_lines: Table
    """The lines that are not rows, as `(reason, file, row_number, row_text)`."""
    label: str
    files: Sequence[str]
    columns: dict[str, str]
    """The name and SQL type of each of the input's columns. Text files give VARCHAR."""
    skipped: Skipped
    _pieces: Sequence[_Piece]

    @cached_property
    def sample(self) -> dict[str, Column]:
        return sample_columns(self.runner, self.rows, self.columns)

    @property
    def summary(self) -> list[str]:
        """Sentences about the files that were left out."""
        return skipped_sentences(self.skipped)

    @property
    def has_header(self) -> bool:
        return all(piece.has_header for piece in self._pieces)

    def by_header(self) -> list["RawTable"]:
        """One table for each set of columns that some file has."""
        alike: dict[frozenset[str], list[_Piece]] = {}
        for piece in self._pieces:
            alike.setdefault(frozenset(piece.names), []).append(piece)
        if len(alike) < 2:
            return [self]
        tables = [_joined(self.runner, self.config, pieces, self.skipped) for pieces in alike.values()]
        return [replace(table, label=table.files[0]) for table in tables]

    def text(self, column: str | None) -> str:
        return values.text(*self._typed(column))

    def country(self, column: str | None) -> str:
        """As `text`, but among codes of two letters NA is Namibia."""
        written = self.sample[column].values if column else []
        if column and (not written or any(len(value) == 2 and value.isalpha() for value in written)):
            return f"parse_country_code({self.sample[column].text_sql})"
        return self.text(column)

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
        times = read_times(self.sample[column], self.label, self.config.time_format, day_order)
        return times.in_utc(literal(self.config.timezone))

    def _typed(self, column: str | None) -> tuple[str, str]:
        if column is None:
            return "CAST(NULL AS VARCHAR)", "VARCHAR"
        return identifier(column), self.columns[column]


def read_table(
    runner: DuckRunner,
    source: object,
    options: ReadingOptions,
    *,
    rows_from: str | None = None,
) -> RawTable:
    """Read paths, folders, globs, "-", queries, Arrow tables, data frames or relations, or a list of them.

    Columns of several files are matched by name, and are NULL for a file that lacks them. In nested records,
    a list whose key or whose objects' keys match `rows_from` gives one row for each of its elements.
    """
    return _read(runner, source, ReadingConfig.of(options), rows_from)


def read_side_file(runner: DuckRunner, path: object, flag: str, *, encoding: str = "utf-8") -> RawTable:
    """Read the file that an option such as `--ports` names. The options for the main input do not apply."""
    if isinstance(path, str | Path) and not Path(path).expanduser().exists() and "*" not in str(path):
        raise InputError(f"{flag}: there is no file {path}.")
    try:
        return _read(runner, path, ReadingConfig(encoding=encoding, side_flag=flag), None)
    except EncodingError as error:
        raise InputError(f"{flag}: {error.cause} Save it as UTF-8.") from error


def union_by_name(runner: Runner, tables: Sequence[Table]) -> Table:
    """A balanced union, since a chain of a thousand would pass the engine's limit on depth."""
    if len(tables) == 1:
        return tables[0]
    if len(tables) > _LONGEST_UNION:
        half = len(tables) // 2
        tables = [union_by_name(runner, tables[:half]), union_by_name(runner, tables[half:])]
    named = {f"part_{number}": table for number, table in enumerate(tables)}
    sql = "\nUNION ALL BY NAME\n".join(f"SELECT * FROM {{{name}}}" for name in named)
    return runner.query("ingest/parts", sql, portable=False, **named)


def _read(runner: DuckRunner, source: object, config: ReadingConfig, rows_from: str | None) -> RawTable:
    spellings: dict[str, str] = {}
    pieces = []
    with Reader(runner, config, rows_from) as reader:
        for part in reader.parts(source):
            pieces.append(_piece(runner, part, _common_names(part, spellings)))
            reader.release(part)
    return _joined(runner, config, pieces, reader.skipped)


def _piece(runner: Runner, part: Part, common_names: dict[str, str]) -> _Piece:
    with reading(part.label):
        rows = part.traced if part.plain else numbered(runner, part, part.traced.materialize())
    split = runner.run(
        _STAGE, "good_rows", "bad_lines", numbered=rows, labels=list(part.labels), **part.text_arguments()
    )
    rows = split.good_rows
    if renamed := [
        f"{identifier(own)} AS {identifier(name)}" for own, name in common_names.items() if own != name
    ]:
        sql = f"SELECT * RENAME ({', '.join(renamed)}) FROM {{piece}}"
        rows = runner.query("ingest/renamed", sql, portable=False, piece=rows)
    return _Piece(
        part.labels,
        tuple(common_names.values()),
        rows,
        None if part.plain else split.bad_lines,
        part.has_header,
    )


def _joined(runner: DuckRunner, config: ReadingConfig, pieces: list[_Piece], skipped: Skipped) -> RawTable:
    rows = union_by_name(runner, [piece.rows for piece in pieces])
    bad_lines = union_by_name(
        runner, [piece.bad_lines for piece in pieces if piece.bad_lines] or [no_rejects(runner)]
    )
    files = [label for piece in pieces for label in piece.labels]
    with reading("the input"):
        columns = {name: kind for name, kind in rows.columns().items() if name not in _ORIGIN}
    label = files[0] if len(files) == 1 else "the input"
    return RawTable(runner, config, rows, bad_lines, label, files, columns, skipped, pieces)


def _common_names(part: Part, spellings: dict[str, str]) -> dict[str, str]:
    """Each column's name as the first file that has it spells it."""
    common: dict[str, str] = {}
    for column in part.columns:
        spelling = spellings.setdefault(folded(column), column)
        common[column] = column if spelling in part.columns or spelling in common.values() else spelling
    return common

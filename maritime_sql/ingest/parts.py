"""The one reading path: any source, as a series of parts that SQL can select from."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple, Self

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.errors import InputError
from maritime_sql.ingest import text
from maritime_sql.ingest.delimited import regular
from maritime_sql.ingest.dialect import find_dialect
from maritime_sql.ingest.files import File, Scratch, partition_values, plain_files, sql_path
from maritime_sql.ingest.part import BAD_LINE, Part, reading
from maritime_sql.options.reading import ReadingOptions

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*[{\]]|\{\s*")')
_NMEA_LINE = re.compile(rb"^(?:\\[^\\\n]*\\|[\d:./TZ -]*[ \t,;]?)![A-Z]{2}VD[MO],", re.MULTILINE)


class _Schema(NamedTuple):
    columns: str
    partitions: tuple[str, ...]
    is_lasting: bool


class Reader:
    """Opens a source. Working copies last until the `with` block ends."""

    def __init__(self, runner: DuckRunner, options: ReadingOptions) -> None:
        self.runner = runner
        self.options = options
        self.scratch = Scratch(runner.scratch.path)
        self.notes: list[str] = []
        """Sentences about what was left out or assumed."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.scratch.close()

    def files(self, source: object) -> Iterator[File]:
        names = [os.fspath(each) for each in _members(source) if isinstance(each, str | os.PathLike)]
        return plain_files(self.runner, names, self.scratch, self.notes)

    def parts(self, source: object) -> Iterator[Part]:
        """Tables in memory, then text files in order, then Parquet files, those of one schema together."""
        members = _members(source)
        for place, member in enumerate(members, 1):
            if not isinstance(member, str | os.PathLike):
                yield self._in_memory(member, f" {place}" if len(members) > 1 else "")
        parquet = []
        for file in self.files(source):
            if file.start(4) == b"PAR1":
                parquet.append(file)
            elif file.start().startswith(_WORKBOOK_STARTS):
                from maritime_sql.ingest.workbooks import sheets

                for sheet in sheets(file, self.options.sheet, self.scratch, self.notes):
                    yield from self._delimited(sheet)
            else:
                yield from self._text(text.as_utf8(file, self.options.encoding, self.scratch))
        yield from self._parquet(parquet)

    def release(self, part: Part) -> None:
        """Free the disk space of a part that has been copied."""
        for path in part.paths:
            self.scratch.release(path)

    def _text(self, file: File) -> Iterator[Part]:
        start = file.start(1 << 14)
        if _JSON_START.match(start):
            from maritime_sql.ingest.json_records import json_parts

            yield from json_parts(self.runner, text.without_mark(file, self.scratch))
        elif _NMEA_LINE.search(start.removeprefix(b"\xef\xbb\xbf")):
            from maritime_sql.ingest.nmea import nmea_part

            yield nmea_part(file, self.scratch, self.options.threads)
        else:
            yield from self._delimited(file)

    def _delimited(self, file: File) -> Iterator[Part]:
        dialect = find_dialect(file)
        if dialect is None:
            self.notes.append(f"{file.label} is empty.")
            return
        path, rows, is_mended = regular(file, dialect, self.scratch)
        columns = dict.fromkeys(dialect.names, "VARCHAR")
        kinds = ", ".join(f"{literal(name)}: 'VARCHAR'" for name in [*columns, *[BAD_LINE] * is_mended])
        scan = (
            f"read_csv({literal(sql_path(path))}, columns = {{{kinds}}}, "
            f"delim = {literal(dialect.delimiter)}, "
            f"header = {literal(dialect.has_header and not is_mended)}, quote = '\"', escape = '\"', "
            "auto_detect = false, strict_mode = false, hive_partitioning = false, compression = 'none')"
        )
        if folders := {
            key: value for key, value in partition_values(file.label).items() if key not in columns
        }:
            constants = ", ".join(f"{literal(value)} AS {identifier(key)}" for key, value in folders.items())
            scan = f"(SELECT *, {constants} FROM {scan})"
            columns |= dict.fromkeys(folders, "VARCHAR")
        yield Part(
            file.label,
            scan,
            columns,
            paths=(path,),
            rows=rows,
            first_row=dialect.skipped_lines + 1,
            bad_line=identifier(BAD_LINE) if is_mended else None,
            delimiter=dialect.delimiter,
            has_header=dialect.has_header,
        )

    def _parquet(self, files: list[File]) -> Iterator[Part]:
        for file in files:
            with file.path.open("rb") as stream:
                stream.seek(-4, os.SEEK_END)
                if stream.read() != b"PAR1":
                    raise InputError(f"{file.label} is a truncated Parquet file. Fetch it again.")
        schemas = {}
        if len(files) > 1:
            with reading("a Parquet file"):
                paths = [sql_path(file.path) for file in files]
                schemas = dict(self.runner.rows("ingest/parquet_schemas", paths=paths))
        groups: dict[_Schema, list[File]] = {}
        for file in files:
            keys = tuple(partition_values(str(file.path.absolute())))
            columns = schemas.get(str(file.path.absolute()), file.label)
            groups.setdefault(_Schema(columns, keys, not self.scratch.holds(file.path)), []).append(file)
        for schema, group in groups.items():
            yield self._parquet_part(group, schema)

    def _parquet_part(self, files: list[File], schema: _Schema) -> Part:
        label = files[0].label + (f" and {len(files) - 1:,} more" if files[1:] else "")
        paths = literal([sql_path(file.path) for file in files])
        settings = "hive_partitioning = false"
        with reading(label):
            columns = self.runner.columns(f"read_parquet({paths}, {settings})")
            if set(schema.partitions) - set(columns):
                settings = "hive_partitioning = true, hive_types_autocast = false"
                columns = self.runner.columns(f"read_parquet({paths}, {settings})")
            (may_hide_nan,) = self.runner.row("ingest/may_hide_nan", paths=[sql_path(f.path) for f in files])
        labels = f"{literal([file.label for file in files])}[CAST(file_index AS BIGINT) + 1]"
        origin = (labels if files[1:] else literal(label), "file_row_number + 1")
        if {"file_index", "file_row_number"} & set(map(str.lower, columns)):
            origin = (literal(label), "row_number() OVER ()")
        trusting = f"read_parquet({paths}, {settings})"
        return Part(
            label,
            f"read_parquet({paths}, {settings}, can_have_nan = true)" if may_hide_nan else trusting,
            columns,
            tuple(file.path for file in files),
            is_lasting=schema.is_lasting,
            origin=origin,
            trusting_scan=trusting if may_hide_nan else None,
        )

    def _in_memory(self, rows: object, place: str) -> Part:
        import pyarrow

        label = f"the {type(rows).__name__}{place}"
        try:
            convert = getattr(rows, "to_arrow_table", None) or getattr(rows, "to_table", None)
            table = convert() if convert else pyarrow.table(rows)
        except (TypeError, ValueError, pyarrow.ArrowException) as error:
            raise InputError(
                f"Cannot read {label} ({error}). "
                "Give paths, an Arrow table, a data frame or a DuckDB relation."
            ) from error
        name = f"given_rows_{len(self.runner.inputs)}"
        self.runner.register(name, table)
        self.runner.inputs.append({"path": label, "rows": table.num_rows})
        origin = (literal(label), "row_number() OVER ()")
        return Part(label, name, self.runner.columns(name), origin=origin, is_lasting=True)


def _members(source: object) -> list[object]:
    if source is None or (isinstance(source, list | tuple) and not source):
        raise InputError("There is no input. Name a file, a folder or a glob.")
    return list(source) if isinstance(source, list | tuple) else [source]

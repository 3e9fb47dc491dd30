"""The one reading path: any source, as a series of parts that SQL can select from."""

import os
import re
from collections.abc import Iterator
from typing import Self, TypeGuard

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.errors import InputError
from maritime_sql.ingest import text
from maritime_sql.ingest.config import ReadingConfig
from maritime_sql.ingest.delimited_parts import DelimitedFiles
from maritime_sql.ingest.files import File, Scratch
from maritime_sql.ingest.folders import Skipped
from maritime_sql.ingest.formats import Format
from maritime_sql.ingest.part import Part, with_fingerprint
from maritime_sql.ingest.queries import is_query, query_part
from maritime_sql.ingest.sources import plain_files
from maritime_sql.ingest.typed_parts import arrow_file_part, memory_part, parquet_parts

_JSON_START = re.compile(rb'\s*(\[\s*)*(\[\s*\]|\{\s*["}])')
# A sentence within quotes is a value of a table.
_NMEA_LINE = re.compile(rb'^[^"\n]*![A-Z]{2}VD[MO],\d', re.MULTILINE)


class Reader:
    """Opens a source. Working copies last until the `with` block ends."""

    def __init__(self, runner: DuckRunner, config: ReadingConfig, rows_from: str | None = None) -> None:
        """In nested records, a list whose key or whose objects' keys match `rows_from` gives the rows."""
        self.runner = runner
        self.config = config
        self.scratch = Scratch(runner.scratch.path)
        self.skipped: Skipped = {}
        self._rows_from = rows_from

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.scratch.close()

    def files(self, source: object) -> Iterator[tuple[File, Format]]:
        names = [os.fspath(each) for each in members(source) if is_name(each)]
        return plain_files(self.runner, names, self.scratch, self.skipped)

    def parts(self, source: object) -> Iterator[Part]:
        """Tables in memory and queries, then files. Those that are alike come together, as one part."""
        given, n_parts = members(source), 0
        for place, member in enumerate(given, 1):
            if not is_name(member):
                number, n_parts = f" {place}" if given[1:] else "", n_parts + 1
                if isinstance(member, str):
                    yield self._flat(query_part(self.runner, member, f"the query{number}"))
                else:
                    yield self._flat(memory_part(self.runner, member, f"the {type(member).__name__}{number}"))
        for part in self._file_parts(source):
            n_parts += 1
            yield self._flat(with_fingerprint(part, self.config._replace(chosen={}), self._rows_from))
        if not n_parts:
            causes = "".join(f" {label} is {reason}." for label, reason in list(self.skipped.items())[:3])
            raise InputError(f"The input holds no table.{causes}")

    def release(self, part: Part) -> None:
        """Free the disk space of a part that has been copied."""
        for file in part.files:
            self.scratch.release(file.path)

    def _file_parts(self, source: object) -> Iterator[Part]:
        parquet, delimited = [], DelimitedFiles(self.runner, self.scratch, self.skipped)
        for file, kind in self.files(source):
            if kind == "parquet":
                parquet.append(file)
            elif kind == "arrow":
                yield arrow_file_part(self.runner, file)
            elif kind == "workbook":
                from maritime_sql.ingest.workbooks import sheets

                for sheet in sheets(file, self.config.sheet, self.scratch, self.skipped):
                    yield from delimited.add(sheet, sheet.start(1 << 14), "\t")
            else:
                yield from self._text(text.as_utf8(file, self.config.encoding, self.scratch), delimited)
        yield from delimited.rest()
        yield from parquet_parts(self.runner, parquet, self.scratch)

    def _text(self, file: File, delimited: DelimitedFiles) -> Iterator[Part]:
        start = file.start(1 << 14).removeprefix(b"\xef\xbb\xbf")
        if _JSON_START.match(start):
            from maritime_sql.ingest.json_records import json_part

            if part := json_part(self.runner, text.without_mark(file, self.scratch), self._rows_from):
                yield part
            else:
                self.skipped[file.label] = "empty"
        elif _is_log(start):
            from maritime_sql.ingest.nmea import nmea_part

            yield nmea_part(self.runner, file, self.scratch)
        else:
            yield from delimited.add(file, start, self.config.delimiter)

    def _flat(self, part: Part) -> Part:
        """Typed rows with nested values are read as JSON records are."""
        if not any(kind.startswith("STRUCT") and not _is_point(kind) for kind in part.columns.values()):
            return part
        from maritime_sql.ingest.json_records import flattened

        return flattened(self.runner, part, self._rows_from)


def members(source: object) -> list[object]:
    if is_absent(source):
        raise InputError("There is no input. Name a file, a folder or a glob.")
    return list(source) if isinstance(source, list | tuple) else [source]


def is_absent(source: object) -> bool:
    return source is None or (isinstance(source, list | tuple) and not source)


def is_name(member: object) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(member, os.PathLike) or (isinstance(member, str) and not is_query(member))


def _is_point(kind: str) -> bool:
    return bool(re.fullmatch(r"STRUCT\(x DOUBLE, y DOUBLE(, [zm] DOUBLE)*\)", kind))


def _is_log(start: bytes) -> bool:
    """Whether the text is a receiver's log. Under a header, with the same delimiters, it is a table."""
    if b"VD" not in start or not _NMEA_LINE.search(start):
        return False
    first, second, *_ = *start.split(b"\n", 2), b""
    is_header = b"!" not in first and not first.startswith((b"$", b"\\"))
    return not (is_header and any(0 < first.count(mark) == second.count(mark) for mark in b"\t;|"))

"""Delimited files as parts. Small files with the same header are read together, in one scan."""

from collections.abc import Iterator, Sequence

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.ingest import text
from maritime_sql.ingest.delimited import Regular, if_regular, regular
from maritime_sql.ingest.dialect import Dialect, find_dialect
from maritime_sql.ingest.files import File, Scratch, partition_values, sql_path
from maritime_sql.ingest.folders import Skipped
from maritime_sql.ingest.part import (
    FILLER,
    WRONG_WIDTH,
    Part,
    are_many_and_small,
    file_no,
    partition_columns,
    traced_view,
)
from maritime_sql.ingest.records import mark_of

_SMALL_BYTES = 8_000_000
_WAITING_BYTES = 256_000_000
"""Files wait for others like them until they come to this size, which bounds the room for unpacked copies."""


class DelimitedFiles:
    def __init__(self, runner: Runner, scratch: Scratch, skipped: Skipped) -> None:
        self._runner = runner
        self._scratch = scratch
        self._skipped = skipped
        self._dialects: dict[bytes | None, Dialect] = {}
        """By the header's line, or None for the last file that had no header."""
        self._waiting: dict[object, list[Regular]] = {}
        self._waiting_bytes = 0

    def add(self, file: File, start: bytes, delimiter: str | None) -> Iterator[Part]:
        """The parts that are ready once this file is added. `start` is its first bytes."""
        ready = self._regular(file, start, delimiter)
        if ready is None:
            self._skipped[file.label] = "empty"
            return
        size_bytes, dialect = ready.file.size_bytes, ready.dialect
        is_alone = size_bytes > _SMALL_BYTES or "file_index" in map(str.lower, dialect.names)
        shape = (
            dialect.delimiter,
            dialect.skipped_lines,
            dialect.has_header,
            tuple(dialect.names),
            ready.is_repaired,
            *partition_values(file.label),
        )
        self._waiting.setdefault(file if is_alone else shape, []).append(ready)
        self._waiting_bytes += size_bytes
        if self._waiting_bytes > _WAITING_BYTES:
            yield from self.rest()

    def rest(self) -> Iterator[Part]:
        groups, self._waiting, self._waiting_bytes = self._waiting.values(), {}, 0
        return (_part(self._runner, group, self._scratch) for group in groups)

    def _regular(self, file: File, start: bytes, delimiter: str | None) -> Regular | None:
        """Finding a dialect costs more than reading a small file, so an earlier file's is tried first."""
        first_line = start.partition(b"\n")[0]
        known = self._dialects.get(None if first_line[:1].isdigit() else first_line)
        if known and (as_known := if_regular(file, known)):
            return as_known
        dialect = find_dialect(file, delimiter)
        if dialect is None:
            return None
        if dialect.has_header != first_line[:1].isdigit():
            self._dialects[first_line if dialect.has_header else None] = dialect
        return regular(file, dialect, self._scratch)


def _bundled(group: Sequence[Regular], scratch: Scratch) -> File:
    """One file with the rows of all, each followed by the number of its file."""
    dialect = group[0].dialect
    with scratch.writing() as bundle:
        for number, (file, *_) in enumerate(group, 1):
            with text.opened(file) as stream:
                if dialect.has_header:
                    stream.readline()
                if rows := stream.read().replace(b"\r\n", b"\n").removesuffix(b"\n"):
                    ending = f"{dialect.delimiter}{number}\n".encode()
                    bundle.write(rows.replace(b"\n", ending) + ending)
        return group[0].file.copied_to(bundle)


def _part(runner: Runner, group: Sequence[Regular], scratch: Scratch) -> Part:
    files, dialect, is_repaired = [each.file for each in group], group[0].dialect, group[0].is_repaired
    delimiter, columns = mark_of(dialect.delimiter), dict.fromkeys(dialect.names, "VARCHAR")
    scanned, number = files, file_no(files)
    added = {"_text": "VARCHAR"} if is_repaired else {}
    if not is_repaired and are_many_and_small(files):
        scanned, number, added = [_bundled(group, scratch)], "_file_no", {"_file_no": "INTEGER"}
    kinds = ", ".join(f"{literal(name)}: '{kind}'" for name, kind in (columns | added).items())
    scan = (
        f"read_csv(\n    {literal([sql_path(file.path) for file in scanned])},\n    columns = {{{kinds}}},\n"
        f"    delim = {literal(delimiter)}, header = {literal(dialect.has_header and not added)}, "
        "quote = '\"', escape = '\"',\n"
        "    auto_detect = false, strict_mode = false, hive_partitioning = false, compression = 'none'\n)"
    )
    own = f"* EXCLUDE ({', '.join(added)})" if added else "*"
    header = "".join(name + delimiter for name in dialect.names[:3]) if dialect.has_header else ""
    row_text = f"concat_ws({literal(delimiter)}, UNPACK(COLUMNS({own})))"
    is_filler = (
        f"is_filler_row({identifier(dialect.names[0])}, {row_text}, {literal(header)}, {literal(delimiter)})"
    )
    if_bad = f"WHEN _text != '' THEN {literal(WRONG_WIDTH)} " if is_repaired else ""
    partitions = partition_columns(files, columns, number)
    traced = traced_view(
        runner,
        ", ".join([own, *partitions.values()]),
        scan,
        file_no=number,
        fault=f"CASE {if_bad}WHEN {is_filler} THEN {literal(FILLER)} END",
        text="_text" if is_repaired else "NULL",
    )
    return Part(
        [file.label for file in files],
        columns | dict.fromkeys(partitions, "VARCHAR"),
        traced,
        files if scanned is files else [*files, *scanned],
        rows_per_file=[each.rows for each in group],
        first_row=dialect.skipped_lines + 1,
        delimiter=delimiter,
        has_header=dialect.has_header,
    )

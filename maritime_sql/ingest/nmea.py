"""A raw NMEA log as a part, decoded by pyais on every core."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import literal
from maritime_sql.errors import InputError, StorageError
from maritime_sql.ingest import text
from maritime_sql.ingest.columns import Column
from maritime_sql.ingest.files import File, Scratch, sql_path
from maritime_sql.ingest.part import Part, numbered, traced_view

COLUMNS = {
    "line": "BIGINT",
    "mmsi": "BIGINT",
    "ts": "VARCHAR",
    "message_type": "UTINYINT",
    **dict.fromkeys(("lon", "lat", "sog", "cog", "heading"), "DOUBLE"),
    "status": "UTINYINT",
    **dict.fromkeys(("name", "imo", "call_sign", "ship_type", "destination"), "VARCHAR"),
    **dict.fromkeys(("length", "draught"), "DOUBLE"),
    **dict.fromkeys(("verdict", "sentences"), "VARCHAR"),
}
_TRACE = ("line", "verdict", "sentences")
_STAGE = "ingest/nmea_column"
_LEAST_BLOCKS_PER_WORKER = 4


def nmea_part(runner: Runner, file: File, scratch: Scratch) -> Part:
    if find_spec("pyais") is None:
        raise InputError(f"{file.label} is raw NMEA, which needs pyais: pip install 'maritime-sql[nmea]'.")
    # Plain child processes: a pool would import the caller's script again, or fork the engine's threads.
    command = [sys.executable, "-P", "-m", "maritime_sql.ingest.nmea_worker", str(file.path.absolute())]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    decoded, workers = [], []
    with ExitStack() as stack:
        for stretch in _stretches(file, runner.options.threads or os.cpu_count() or 1):
            out = stack.enter_context(scratch.writing())
            worker = subprocess.Popen(
                [*command, *map(str, stretch)], stdout=out, stderr=subprocess.PIPE, env=environment
            )
            stack.enter_context(worker)
            stack.callback(worker.kill)
            decoded.append(file.copied_to(out))
            workers.append(worker)
        for worker in workers:
            complaint = worker.communicate()[1].decode(errors="replace").strip().rpartition("\n")[2]
            if worker.returncode:
                raise StorageError(f"Decoding {file.label} stopped: {complaint or 'a worker was killed'}.")
    scratch.release(file.path)
    kinds = ", ".join(f"{name}: '{kind}'" for name, kind in COLUMNS.items())
    scan = (
        f"read_csv({literal([sql_path(each.path) for each in decoded])}, columns = {{{kinds}}}, "
        "delim = '\\t', "
        "quote = '', escape = '', header = false, auto_detect = false, hive_partitioning = false)"
    )
    traced = traced_view(
        runner, f"* EXCLUDE ({', '.join(_TRACE)})", scan, row="line", fault="verdict", text="sentences"
    )
    columns = {name: kind for name, kind in COLUMNS.items() if name not in _TRACE}
    return Part([file.label], columns, traced, decoded, format_name="NMEA")


def decoded_column(runner: Runner, part: Part, sentences: Column, time_sql: str, scratch: Scratch) -> Part:
    """The messages in a column of a table, each with the time of its row."""
    written = sentences.text_sql
    if sentences.kind.endswith("[]"):
        written = f"array_to_string({sentences.sql}, ' ')"
    sql = f"SELECT {written} AS sentences, {time_sql} AS ts, _file_no, _row, _fault, _text FROM {{traced}}"
    stored = runner.query("ingest/sentences", sql, portable=False, traced=part.traced).materialize()
    lines = runner.output(_STAGE, "log_lines", timed=numbered(runner, part, stored))
    with scratch.writing() as log:
        for batch in runner.output(_STAGE, "log_text", log_lines=lines).batches():
            log.write("".join(batch.column(0).to_pylist()).encode())
    decoded = nmea_part(runner, File(part.label, Path(), None).copied_to(log), scratch)
    traced = runner.output(_STAGE, "traced", decoded=decoded.traced, log_lines=lines)
    traced.fingerprint = lines.fingerprint
    return decoded._replace(
        labels=part.labels, traced=traced, format_name=f"NMEA (in the column {sentences.name})"
    )


def _stretches(file: File, cores: int) -> Iterator[tuple[int, int, int, int, int]]:
    """The arguments of `nmea_worker.rows` for each worker, with a block's margin on either side."""
    with text.opened(file) as log:
        offsets, lines = [log.tell()], [1]
        for block in text.blocks(file, log):
            offsets.append(offsets[-1] + len(block))
            lines.append(lines[-1] + block.count(b"\n") + (not block.endswith(b"\n")))
    blocks = len(offsets) - 1
    workers = max(1, min(cores, blocks // _LEAST_BLOCKS_PER_WORKER))
    for start, end in pairwise(blocks * worker // workers for worker in range(workers + 1)):
        before, after = max(start - 1, 0), min(end + 1, blocks)
        yield offsets[before], lines[before], lines[start], lines[end], lines[after]

"""A raw NMEA log as a part, decoded by pyais on every core."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from maritime_sql.engine.steps import literal
from maritime_sql.errors import InputError, StorageError
from maritime_sql.ingest import text
from maritime_sql.ingest.files import File, Scratch, sql_path
from maritime_sql.ingest.part import Part

COLUMNS = {
    "line": "BIGINT",
    "mmsi": "BIGINT",
    "ts": "VARCHAR",
    **dict.fromkeys(("lon", "lat", "sog", "cog", "heading"), "DOUBLE"),
    **dict.fromkeys(("name", "imo", "call_sign", "ship_type", "verdict", "sentences"), "VARCHAR"),
}
_LEAST_BLOCKS_A_WORKER = 4


def nmea_part(file: File, scratch: Scratch, threads: int | None) -> Part:
    if find_spec("pyais") is None:
        raise InputError(f"{file.label} is raw NMEA, which needs pyais: pip install 'maritime-sql[nmea]'.")
    # Plain child processes: a pool would import the caller's script again, or fork the engine's threads.
    command = [sys.executable, "-P", "-m", "maritime_sql.ingest.nmea_worker", str(file.path.absolute())]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    paths, workers = [], []
    with ExitStack() as stack:
        for stretch in _stretches(file, threads or os.cpu_count() or 1):
            out = stack.enter_context(scratch.writing())
            worker = subprocess.Popen(
                [*command, *map(str, stretch)], stdout=out, stderr=subprocess.PIPE, env=environment
            )
            stack.enter_context(worker)
            stack.callback(worker.kill)
            paths.append(Path(out.name))
            workers.append(worker)
        for worker in workers:
            complaint = worker.communicate()[1].decode(errors="replace").strip().rpartition("\n")[2]
            if worker.returncode:
                raise StorageError(f"Decoding {file.label} stopped: {complaint or 'a worker was killed'}.")
    scratch.release(file.path)
    kinds = ", ".join(f"{name}: '{kind}'" for name, kind in COLUMNS.items())
    scan = (
        f"read_csv({literal([sql_path(path) for path in paths])}, columns = {{{kinds}}}, delim = '\\t', "
        "quote = '', escape = '', header = false, auto_detect = false, hive_partitioning = false)"
    )
    origin = (literal(file.label), "line")
    return Part(
        file.label,
        scan,
        COLUMNS,
        tuple(paths),
        origin=origin,
        format_name="NMEA",
        fault="verdict",
        text="sentences",
    )


def _stretches(file: File, cores: int) -> Iterator[tuple[int, int, int, int, int]]:
    """The arguments of `nmea_worker.rows` for each worker, with a block's margin on either side."""
    with text.opened(file) as log:
        offsets, lines = [log.tell()], [1]
        for block in text.blocks(file, log):
            offsets.append(offsets[-1] + len(block))
            lines.append(lines[-1] + block.count(b"\n") + (not block.endswith(b"\n")))
    blocks = len(offsets) - 1
    workers = max(1, min(cores, blocks // _LEAST_BLOCKS_A_WORKER))
    for start, end in pairwise(blocks * worker // workers for worker in range(workers + 1)):
        before, after = max(start - 1, 0), min(end + 1, blocks)
        yield offsets[before], lines[before], lines[start], lines[end], lines[after]

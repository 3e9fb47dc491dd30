"""Cuts standard input into files of whole lines, as it comes. Each is then read like any other file."""

import os
import re
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from queue import Empty, Queue

from maritime_sql.errors import InputError, OptionError, option_name
from maritime_sql.options.clusters import ClustersOptions

_READ_BYTES = 1 << 16
_PIECE_BYTES = 48 << 20
_LINGER_S = 0.3
_LONGEST_LINE_BYTES = 16 << 20

# A line of data holds a decimal number, or is NMEA or JSON. What comes before the first is the header.
_DATA = re.compile(rb"\d[.,]\d|[!$]\w{4,5},|^\s*\{", re.MULTILINE)
# NMEA lines that mean nothing without the next: a time stamp, or a part of a message that is not its last.
_UNFINISHED = re.compile(rb"\$PGHP,|VD[MO],(\d),(?!\1,)")
_PACKED = (b"\x1f\x8b", b"PK\x03\x04", b"PAR1", b"\x28\xb5\x2f\xfd", b"BZh", b"\xff\xfe", b"\xfe\xff")


def pieces_of_stdin(options: ClustersOptions) -> Iterator[Path]:
    """Each piece is what arrived while the one before was being worked on, under the input's header."""
    if sys.stdin.isatty():
        raise OptionError(f"{option_name('follow')} reads standard input. Pipe a feed into it.")
    header, held = None, b""
    with tempfile.TemporaryDirectory(prefix="maritime-sql-feed-", dir=options.temp_dir) as folder:
        path = Path(folder) / "standard input"
        for arrived, is_last in _arrivals(sys.stdin.fileno()):
            held += arrived
            if header is None and held.startswith(_PACKED):
                raise InputError(
                    "A feed must be lines of text. Unpack the input, and turn UTF-16 into UTF-8."
                )
            end = len(held) if is_last else _end_of_whole_lines(held)
            if header is None and (data := _DATA.search(held, 0, end)):
                start = held.rfind(b"\n", 0, data.end()) + 1
                header, held, end = held[:start], held[start:], end - start
            if (header is not None and held[:end].strip()) or (is_last and held.strip().count(b"\n")):
                path.write_bytes((header or b"") + held[:end])
                held = held[end:]
                yield path
            elif len(held) > _LONGEST_LINE_BYTES:
                raise InputError("The feed has no line with a position in its last 16 MB.")


def _end_of_whole_lines(text: bytes) -> int:
    end = text.rfind(b"\n") + 1
    while end and _UNFINISHED.search(text, start := text.rfind(b"\n", 0, end - 1) + 1, end):
        end = start
    return end


def _arrivals(descriptor: int) -> Iterator[tuple[bytes, bool]]:
    """What has come since last asked, and whether that is all. A thread reads on in the meantime."""
    blocks: Queue[bytes | OSError] = Queue(_PIECE_BYTES // _READ_BYTES)

    def read() -> None:
        try:
            while block := os.read(descriptor, _READ_BYTES):
                blocks.put(block)
            blocks.put(b"")
        except OSError as error:
            blocks.put(error)

    threading.Thread(target=read, daemon=True).start()
    is_last = False
    while not is_last:
        taken, size, deadline_s = list[bytes](), 0, None
        while size < _PIECE_BYTES and not is_last:
            try:
                block = blocks.get(timeout=deadline_s and max(0, deadline_s - time.monotonic()))
            except Empty:
                break
            if isinstance(block, OSError):
                raise InputError(f"Cannot read standard input: {block.strerror}.")
            taken.append(block)
            size, is_last = size + len(block), not block
            deadline_s = deadline_s or time.monotonic() + _LINGER_S
        yield b"".join(taken), is_last

"""An input file, and the folder for working copies of such files."""

import glob
import io
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import unquote

from maritime_sql.errors import StorageError, option_name

BLOCK_BYTES = 1 << 18

_HEAD_BYTES = 4096
_PARTITION = re.compile(r"(?<![^/\\])(\w+)=([^=/\\]*)(?=[/\\])")


class File(NamedTuple):
    label: str
    """What the user calls it."""
    path: Path
    origin: Path | None
    """The user's file that it is or was made from. A pipe has none."""
    size_bytes: int = 0
    head: bytes = b""
    """Its first bytes, which are all of a small file. Opening thousands of files again and again is slow."""

    @property
    def is_in_head(self) -> bool:
        return len(self.head) == self.size_bytes

    def at(self, path: Path) -> "File":
        """The file as it stands at this path, which may be that of a working copy."""
        with path.open("rb", buffering=0) as stream:
            return File(
                self.label, path, self.origin, os.fstat(stream.fileno()).st_size, stream.read(_HEAD_BYTES)
            )

    def open(self) -> IO[bytes]:
        return io.BytesIO(self.head) if self.is_in_head else self.path.open("rb")

    def start(self, size_bytes: int) -> bytes:
        if self.is_in_head or size_bytes <= len(self.head):
            return self.head[:size_bytes]
        with self.open() as stream:
            return stream.read(size_bytes)

    def copied_to(self, copy: IO[bytes]) -> "File":
        """The file as a working copy that has just been written."""
        if not copy.closed:
            copy.flush()
        return self.at(Path(copy.name))


class Scratch:
    """A folder for unpacked and repaired copies, made at first need."""

    def __init__(self, parent: Path) -> None:
        self._parent = parent
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    @contextmanager
    def writing(self) -> Iterator[IO[bytes]]:
        try:
            self._folder = self._folder or tempfile.TemporaryDirectory(dir=self._parent)
            with (Path(self._folder.name) / os.urandom(8).hex()).open("wb") as stream:
                yield stream
        except OSError as error:
            raise StorageError(
                f"Cannot write a working copy ({error.strerror}). "
                f"Free some space, or use another {option_name('temp_dir')}."
            ) from error

    def holds(self, path: Path) -> bool:
        return self._folder is not None and str(path).startswith(self._folder.name)

    def release(self, path: Path) -> None:
        if self.holds(path):
            path.unlink(missing_ok=True)

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()


def absolute(path: Path) -> str:
    return os.path.join(os.getcwd(), path)  # noqa: PTH109, PTH118 (several times faster than Path.absolute)


def sql_path(path: Path) -> str:
    """The path as DuckDB must be given it, which would otherwise expand `*`, `?` and `[`."""
    return glob.escape(absolute(path))


def partition_values(label: str) -> dict[str, str | None]:
    """The columns that Hive-style folders stand for.

    >>> partition_values("ais/port=Le%20Havre/flag=__HIVE_DEFAULT_PARTITION__/a=1.csv")
    {'port': 'Le Havre', 'flag': None}
    """
    if "=" not in label:
        return {}
    return {
        key: None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
        for key, value in _PARTITION.findall(label)
    }

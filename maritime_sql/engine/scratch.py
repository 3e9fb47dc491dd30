"""Folders for spilled and unpacked data, which even a killed run does not leave behind for long."""

import os
import shutil
import sys
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from maritime_sql.errors import StorageError, option_name
from maritime_sql.options.base import FilePath

_PREFIX = "maritime-sql-scratch-"


class ScratchFolder:
    """A private folder that goes at `remove`, with this object, or when a later run finds it unlocked."""

    def __init__(self, parent: FilePath | None) -> None:
        parent = Path(parent or tempfile.gettempdir()).absolute()
        try:
            # It is locked before it gets the name that other runs look for.
            unnamed = Path(tempfile.mkdtemp(prefix="maritime-sql-new-", dir=parent))
            lock = _locked(unnamed)
            self.path = unnamed.rename(parent / unnamed.name.replace("maritime-sql-new-", _PREFIX))
        except OSError as error:
            raise StorageError(
                f"{option_name('temp_dir')}: cannot make a folder in {parent}: {error.strerror}."
            ) from error
        self.remove = weakref.finalize(self, _remove, self.path, lock)
        for other in parent.glob(f"{_PREFIX}*"):
            if (abandoned := _locked(other)) is not None:
                _remove(other, abandoned)


def _locked(folder: Path) -> int | None:
    """A descriptor that holds the folder's lock. None if a live run has it, or the system has none."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY | os.O_NOFOLLOW)
            with suppress(OSError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return descriptor
            os.close(descriptor)
    return None


def _remove(folder: Path, lock: int | None) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if lock is not None:
        os.close(lock)

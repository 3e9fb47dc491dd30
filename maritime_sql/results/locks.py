"""Makes the runs that write to one store, or to one file, take turns."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from maritime_sql.results.files import os_errors_named

_held: set[tuple[int, Path]] = set()
"""Each lock file that a thread of this process holds. That thread may ask for it again."""


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait until no other run holds the lock of this file, and hold it. A killed run holds none.

    The lock is a hidden file beside `path`. It is removed afterwards, as are folders made only for it.
    """
    lock_path = _lock_path(path)
    holder = (threading.get_ident(), lock_path)
    if holder in _held:
        yield
        return
    new_folders = [folder for folder in lock_path.parents if not folder.exists()]
    with ExitStack() as stack:
        stack.callback(_remove_empty, new_folders)
        with os_errors_named(path):
            stack.enter_context(_acquired(lock_path))
        _held.add(holder)
        stack.callback(_held.discard, holder)
        yield


def wait_for_writer(path: Path) -> None:
    """For a reader, which may have no right to write: return once no run holds the lock of this file."""
    if os.access(_lock_path(path), os.W_OK):
        with locked(path):
            pass


def _lock_path(path: Path) -> Path:
    resolved = path.resolve()
    return resolved.with_name(f".{resolved.name}.lock")


def _acquired(lock_path: Path) -> ExitStack:
    from filelock import FileLock

    while True:
        with ExitStack() as stack, suppress(FileNotFoundError):
            lock_path.parent.mkdir(parents=True, exist_ok=True)
            opened = stack.enter_context(lock_path.open("a"))
            stack.enter_context(FileLock(lock_path))
            # The run before may have removed the file that we waited on. Its lock then keeps nobody out.
            if os.path.samestat(os.fstat(opened.fileno()), lock_path.stat()):
                stack.callback(_remove_file, lock_path)
                return stack.pop_all()


def _remove_file(path: Path) -> None:
    with suppress(OSError):  # Windows keeps a file that is open.
        path.unlink()


def _remove_empty(folders: list[Path]) -> None:
    with suppress(OSError):
        for folder in folders:
            folder.rmdir()

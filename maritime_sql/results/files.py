"""Writing a file so that a reader sees the old one or the new one, and never a part."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from maritime_sql.errors import StorageError


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield a hidden path to write to. It takes the place of `path` only if the block ends well."""
    target = path.resolve()
    draft = target.with_name(_draft_prefix(target) + os.urandom(4).hex())
    try:
        with os_errors_named(path):
            target.parent.mkdir(parents=True, exist_ok=True)
            yield draft
            draft.replace(target)
    finally:
        for leftover in (draft, draft.with_name(f"{draft.name}.wal")):
            with suppress(OSError):
                leftover.unlink()


def drafts_of(path: Path) -> list[Path]:
    target = path.resolve()
    return list(target.parent.glob(f"{glob.escape(_draft_prefix(target))}*"))


def _draft_prefix(target: Path) -> str:
    return f".{target.name[:200]}.partial-"


@contextmanager
def os_errors_named(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"Cannot write to {path}: {error.strerror or error}.") from error

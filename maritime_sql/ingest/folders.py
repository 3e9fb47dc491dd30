"""Finds the data files of a folder or a glob, and says which other files it leaves out."""

import glob
import os
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path

from maritime_sql.errors import InputError

Skipped = dict[str, str]
"""Each file or folder that was left out, and what it is."""

_NOT_DATA = {
    "hidden": re.compile(r"^\.(?!\.?$)|^~\$|^(__MACOSX|thumbs\.db|desktop\.ini)$", re.IGNORECASE),
    "not data": re.compile(
        r"^_(SUCCESS|temporary|(common_|spark_)?metadata|(committed|started)_\d+)$"
        r"|^(readme([^.]*\.txt|[^.]*)|(licen[sc]e|copying|citation|notice)(\.txt)?)$"
        r"|\.(md|rst|pdf|html?|xml|docx?|png|jpe?g|svg"
        r"|crc|md5|sha\d*|duckdb|wal|lock|py|ipynb|sh|sql|toml|ya?ml)$",
        re.IGNORECASE,
    ),
    "unfinished download": re.compile(r"\.(crdownload|partial)$", re.IGNORECASE),
}
_TABLE_FORMATS = {
    "_delta_log": "a Delta Lake table",
    ".hoodie": "a Hudi table",
    ".metadata.json": "an Iceberg table",
}
_FOOTER_BYTES = 1 << 14
OUTPUT = "output of maritime-sql"


def reason_to_skip(name: str) -> str | None:
    """
    >>> [reason_to_skip(name) for name in ("LICENSE.txt", "licensed_vessels.csv", "_late", ".DS_Store")]
    ['not data', None, None, 'hidden']
    """
    return next((reason for reason, pattern in _NOT_DATA.items() if pattern.search(name)), None)


def refuse_table_formats(label: str, names: Collection[str]) -> None:
    """Such a table keeps the files that it has replaced, and only its log says which ones count."""
    for name in names:
        if name.endswith(tuple(_TABLE_FORMATS)):
            kind = next(kind for ending, kind in _TABLE_FORMATS.items() if name.endswith(ending))
            raise InputError(
                f"{label} belongs to {kind}, whose files include rows that were deleted or replaced. "
                "Export the table to Parquet, or read it with its own library and pass the result in Python."
            )


class Finder:
    """Looks for files, and never finds what the run itself writes."""

    def __init__(self, outputs: Collection[Path], skipped: Skipped) -> None:
        self._outputs = {os.path.realpath(path) for path in outputs}
        self._skipped = skipped
        self._visited: set[str] = set()
        self._is_results_folder = cache(_is_results_folder)

    def in_folder(self, folder: str, above: Sequence[str] = ()) -> Iterator[str]:
        """The paths of its data files at any depth, in order. Links are followed, each folder once."""
        real = os.path.realpath(folder)
        if real in self._visited:
            return
        self._visited.add(real)
        folders = [real, *above]
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            raise InputError(f"Cannot read the folder {folder}: {error.strerror}.") from error
        refuse_table_formats(folder, [entry.name for entry in entries])
        for entry in entries:
            path = entry.path.removeprefix(f".{os.sep}")
            if reason := OUTPUT if self._is_output(folders, entry.name) else reason_to_skip(entry.name):
                self._skipped[path] = reason
            elif entry.is_symlink() and not os.path.exists(path):  # noqa: PTH110 (it may be a loop)
                self._skipped[path] = "broken link"
            elif entry.is_dir():
                yield from self.in_folder(path, folders)
            elif entry.is_file():
                yield path
            else:
                self._skipped[path] = "not a file"

    def matching(self, pattern: str) -> Iterator[str]:
        """The files that match a glob, and those in the folders that do."""
        matches = sorted(glob.glob(pattern, recursive=True))  # noqa: PTH207
        if not matches:
            raise InputError(f"No file matches {pattern}.")
        # The folders before the first wildcard were named by the user, and so are wanted.
        named = os.path.realpath(os.path.dirname(re.split(r"[*?[]", pattern)[0]))  # noqa: PTH120

        @cache
        def folders_up_from(folder: str) -> list[str]:
            real = Path(folder).resolve()
            folders = [each for each in (real, *real.parents) if each.is_relative_to(named)]
            for each in folders:
                refuse_table_formats(pattern, [name for name in _TABLE_FORMATS if (each / name).exists()])
            return list(map(str, folders))

        for match in matches:
            folder, name = os.path.split(match.rstrip(os.sep))
            if not pattern.endswith(os.sep + name) and self._is_output(folders_up_from(folder), name):
                self._skipped[match] = OUTPUT
            elif os.path.isdir(match):  # noqa: PTH112
                yield from self.in_folder(match, folders_up_from(folder))
            elif os.path.exists(match):  # noqa: PTH110
                yield match
            else:
                self._skipped[match] = "broken link"

    def _is_output(self, folders: Sequence[str], name: str) -> bool:
        """`folders` lead from the file's own up to one that the user named, which may itself be an output."""
        if not folders:
            return False
        if f"{folders[0]}{os.sep}{name}" in self._outputs or not self._outputs.isdisjoint(folders[:-1]):
            return True
        is_among_results = any(map(self._is_results_folder, folders[:2]))
        return is_among_results and _is_marked(Path(folders[0], name))


def _is_results_folder(folder: str) -> bool:
    return _is_marked(Path(folder, "runs.parquet"))


def _is_marked(path: Path) -> bool:
    """Whether the package wrote this file. It puts two keys into the footer of each."""
    if path.suffix != ".parquet" or not os.access(path, os.R_OK) or not path.is_file():
        return False
    with path.open("rb") as stream:
        stream.seek(max(0, path.stat().st_size - _FOOTER_BYTES))
        footer = stream.read()
    return b"run_id" in footer and b"format_version" in footer

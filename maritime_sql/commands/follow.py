"""Runs `clusters`. With `--follow`, standard output is for the JSON lines alone."""

import os
import sys
from contextlib import redirect_stdout
from typing import Any

import maritime_sql
from maritime_sql.commands.printing import print_result
from maritime_sql.errors import OptionError, StorageError, option_name


def run(source: object, given: dict[str, Any], quiet: bool) -> None:
    is_following = given.get("follow", False)
    if is_following and given.get("show_sql"):
        raise OptionError(
            f"{option_name('follow')} and {option_name('show_sql')} both need standard output. Use only one."
        )
    listener: dict[str, Any] = {"on_events": _write_lines, "progress": False} if is_following else {}
    with maritime_sql.clusters(source, **given | listener) as result:
        if not quiet:
            with redirect_stdout(sys.stderr if is_following else sys.stdout):
                print_result(result, given)


def _write_lines(lines: list[str]) -> None:
    """There is no buffer, because a line counts as sent as soon as this returns."""
    unwritten = "".join(f"{line}\n" for line in lines).encode()
    try:
        while unwritten:
            unwritten = unwritten[os.write(sys.stdout.fileno(), unwritten) :]
    except OSError as error:
        raise StorageError(
            f"Cannot write events to standard output: {error.strerror}. "
            f"With {option_name('state')}, the next run sends them."
        ) from error

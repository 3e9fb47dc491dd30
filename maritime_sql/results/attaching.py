"""Attaching a DuckDB file to a run's connection, and writing one anew."""

import os
import shutil
from pathlib import Path

import duckdb

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import literal
from maritime_sql.errors import StepError, StorageError
from maritime_sql.results.files import written_whole


class DatabaseInUseError(StorageError):
    """Another program has the file open."""


def attach(
    runner: DuckRunner, path: Path, *settings: str, catalog: str | None = None, is_shown: bool = True
) -> str:
    """Attach the file with these settings of ATTACH, and return the name of its catalog."""
    # Not the file's own name: in `psc.duckdb`, that would make `psc.rules` ambiguous.
    catalog = catalog or f"store_{os.urandom(4).hex()}"
    was_shown, runner.options.show_sql = runner.options.show_sql, runner.options.show_sql and is_shown
    try:
        runner.execute(
            f"ATTACH {literal(path.absolute())} AS {catalog} ({', '.join(['TYPE duckdb', *settings])})"
        )
    except StepError as error:
        # DuckDB has no class of exception for a file that another process has locked.
        if "set lock" in error.cause or isinstance(error.__cause__, duckdb.ResourceInUseException):
            raise DatabaseInUseError(
                f"Another program has {path} open. Close it there and run again."
            ) from error
        raise StorageError(f"Cannot open {path} as a DuckDB database: {error.cause}") from error
    finally:
        runner.options.show_sql = was_shown
    return catalog


def rewrite_compactly(runner: DuckRunner, catalog: str, path: Path) -> int:
    """Detach a database and put a copy in its place. Returns the bytes saved.

    DuckDB reuses the blocks of dropped tables, but it does not give them back to the disk.
    """
    (version,) = runner.output("results/catalog", "storage_version", catalog=catalog).row()
    before_bytes = path.stat().st_size
    with written_whole(path) as draft:
        copy = attach(runner, draft, f"STORAGE_VERSION {literal(version.removesuffix('+'))}")
        try:
            runner.execute(f"COPY FROM DATABASE {catalog} TO {copy}; CHECKPOINT {copy}; CHECKPOINT {catalog}")
        except StepError as error:
            raise StorageError(
                f"The space is free for later runs, but {path} could not be made smaller: {error.cause}"
            ) from error
        finally:
            runner.execute(f"DETACH {copy}; DETACH {catalog}")
        shutil.copymode(path, draft)
    return max(0, before_bytes - path.stat().st_size)

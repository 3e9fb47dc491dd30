"""Results as Parquet files under `--out`: all are staged, then renamed into place."""

import glob
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import literal
from maritime_sql.errors import StepError, StorageError
from maritime_sql.results.record import FORMAT_VERSION
from maritime_sql.results.result import Findings


def check_folder(folder: Path) -> None:
    """Refuse, before any work is done, a path that can never be a folder."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise StorageError(f"--out: {nearest} is a file. Name a folder.")


@contextmanager
def staged_folder(runner: DuckRunner, findings: Findings, folder: Path, run_id: str) -> Iterator[None]:
    """Write every file aside, and move them in only if the block ends well."""
    # Staged files have no `.parquet` ending, so that a reader's glob never matches one.
    stage = folder / f".staging-{run_id}"
    targets = {table: folder / findings.schema / f"{table}.parquet" for table in findings.tables}
    try:
        stage.mkdir(parents=True)
        for table, name in findings.tables.items():
            if name:
                earlier = targets[table] if table in findings.appended else None
                _write(runner, name, earlier, stage / table, run_id)
        _write(runner, "this_run", folder / "runs.parquet", stage / ".runs", run_id)
        (folder / findings.schema).mkdir(exist_ok=True)
        yield
        for table, name in findings.tables.items():
            if name:
                (stage / table).replace(targets[table])
            else:
                targets[table].unlink(missing_ok=True)
        (stage / ".runs").replace(folder / "runs.parquet")
    except OSError as error:
        raise StorageError(f"Cannot write to {folder}: {error.strerror}.") from error
    except StepError as error:
        raise StorageError(f"Cannot write to {folder}: {error.cause}") from error
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _write(runner: DuckRunner, name: str, earlier: Path | None, path: Path, run_id: str) -> None:
    rows = f"SELECT * FROM {name}"
    if earlier and earlier.exists():
        stored = f"read_parquet({literal(glob.escape(str(earlier.absolute())))}, hive_partitioning = false)"
        rows = f"SELECT * FROM {stored} UNION ALL BY NAME {rows}"
    # DuckDB marks a column as required where it can prove that none is NULL, so schemas would vary by run.
    rows = f"SELECT CASE WHEN current_query() IS NOT NULL THEN COLUMNS(*) END FROM ({rows})"
    metadata = f"{{run_id: {literal(run_id)}, format_version: '{FORMAT_VERSION}'}}"
    runner.execute(f"COPY ({rows}) TO {literal(path.absolute())} (FORMAT parquet, KV_METADATA {metadata})")

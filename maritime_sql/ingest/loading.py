"""What every `load` does: account for each row, and add only what is not stored yet."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.errors import OptionError
from maritime_sql.ingest.files import sql_path
from maritime_sql.ingest.tally import Tally, tally_rows


def account(runner: Runner, rows_read: int, rejects: str, *, mends: Mapping[str, str] | None = None) -> Tally:
    most = getattr(runner.options, "max_rejects", 0.5)
    return tally_rows(runner, runner.existing(rejects), rows_read, max_rejects=most, hints=mends)


def stored_table(runner: Runner, table: str) -> str | None:
    """What to put after FROM for the `schema.table` that an earlier load left in `--db` or `--out`."""
    db, out = runner.options.db, runner.options.out
    path = Path(out or "", *f"{table}.parquet".split(".", 1))
    in_folder = (
        f"read_parquet({literal(sql_path(path))}, hive_partitioning = false)"
        if out and path.exists()
        else None
    )
    in_database = runner.stored.get(table) if db else None
    if db and out and len({runner.count(each) if each else 0 for each in (in_folder, in_database)}) > 1:
        raise OptionError(f"--db and --out hold different rows of {table}. Load into one of them at a time.")
    return in_database or in_folder


def new_rows(runner: Runner, name: str, table: str, keys: Sequence[str], new_name: str) -> None:
    """Make the table `new_name`: the rows of `name` whose keys are not in the stored `schema.table`.

    List it in `Findings.appended`, and loading a file twice changes nothing.
    """
    rows = f"SELECT * FROM {name} AS given"
    if stored := stored_table(runner, table):
        same = " AND ".join(f"given.{key} IS NOT DISTINCT FROM stored.{key}" for key in map(identifier, keys))
        rows += f" ANTI JOIN {stored} AS stored ON {same}"
    runner.table(Step(f"ingest/{new_name}", rows))

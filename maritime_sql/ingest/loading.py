"""What every `load` does: account for each row, and add only what is not stored yet."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.errors import InputError, OptionError
from maritime_sql.ingest.files import sql_path
from maritime_sql.units import counted

_SHOWN_CHARACTERS = 120


class Tally(NamedTuple):
    kept: int
    rejected: Mapping[str, int]
    """Rows by reason, commonest first."""
    outside: int = 0
    """Sound rows that the user's own filter left out."""

    @property
    def read(self) -> int:
        return self.kept + sum(self.rejected.values()) + self.outside

    def sentence(self) -> str:
        """
        >>> Tally(7, {"no time": 3}).sentence()
        'Read 10 rows: 7 kept, 3 rejected (3 no time).'
        """
        reasons = ", ".join(f"{rows:,} {reason}" for reason, rows in self.rejected.items())
        return (
            f"Read {counted(self.read, 'row')}: {self.kept:,} kept, {sum(self.rejected.values()):,} rejected"
            + (f" ({reasons})" if reasons else "")
            + (f", {self.outside:,} outside the box or period." if self.outside else ".")
        )


def account(
    runner: Runner,
    rows_read: int,
    rejects: str,
    *,
    mends: Mapping[str, str] | None = None,
    harmless: Sequence[str] = (),
    outside: int = 0,
) -> Tally:
    """Tally `rejects(reason, file, row_number, row_text)`, and fail if they are most of the rows read.

    `mends` has advice by reason. Rows with a `harmless` reason count neither for nor against the input.
    """
    runner.alias(rejects, "tallied_rejects")
    rejected = dict(runner.rows("ingest/reject_counts"))
    tally = Tally(rows_read - outside - sum(rejected.values()), rejected, outside)
    faults = {reason: rows for reason, rows in rejected.items() if reason not in harmless}
    if sum(faults.values()) > getattr(runner.options, "max_rejects", 0.5) * (
        tally.kept + outside + sum(faults.values())
    ):
        reason = next(iter(faults))
        file, row_number, row_text = runner.row("ingest/first_reject", reason=reason)
        raise InputError(
            f"Too many rows are rejects. {tally.sentence()} "
            f"The first with {reason} is row {row_number:,} of {file}: "
            f"{(row_text or '')[:_SHOWN_CHARACTERS]!r}. {(mends or {}).get(reason, 'Check --column.')} "
            "To go on with the rest, use --max-rejects 1."
        )
    return tally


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

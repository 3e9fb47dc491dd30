"""Accounts for every row: the rows read are those kept, the rejects, and those that the user left out."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError, option_name
from maritime_sql.units import counted

_SHOWN_CHARACTERS = 120
_STAGE = "ingest/rejects"


class Tally(NamedTuple):
    kept: int
    rejected: dict[str, int]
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


def tally_rows(
    runner: Runner,
    rejects: Table,
    rows_read: int,
    *,
    max_rejects: float,
    hints: Mapping[str, str] | None = None,
    harmless: Collection[str] = (),
    outside: int = 0,
) -> Tally:
    """Count `rejects(reason, file, row_number, row_text)`, and fail if their share passes `max_rejects`.

    `hints` has advice by reason. Rows with a `harmless` reason count neither for nor against the input.
    """
    rejected = dict(runner.output(_STAGE, "by_reason", rejects=rejects).rows())
    tally = Tally(rows_read - outside - sum(rejected.values()), rejected, outside)
    faults = {reason: rows for reason, rows in rejected.items() if reason not in harmless}
    if sum(faults.values()) > max_rejects * (tally.kept + outside + sum(faults.values())):
        reason = next(iter(faults))
        first = next(row for row in first_rejects(runner, rejects).rows() if row[0] == reason)
        _, file, row_number, row_text = first
        hint = (hints or {}).get(reason, f"Check which columns are read, and see {option_name('column')}.")
        raise InputError(
            f"Too many rows are rejects. {tally.sentence()} "
            f"The first with {reason} is row {row_number:,} of {file}: "
            f"{(row_text or '')[:_SHOWN_CHARACTERS]!r}. {hint} "
            f"To go on with the rest, use {option_name('max_rejects', 1)}."
        )
    return tally


def check_each_file(
    runner: Runner,
    rejects: Table,
    rows_by_file: Mapping[str, int],
    *,
    max_rejects: float,
    hints: Mapping[str, str],
    harmless: Collection[str],
) -> None:
    """An unreadable file must not pass among many sound ones."""
    for file, faults in runner.output(_STAGE, "by_file", rejects=rejects, harmless=list(harmless)).rows():
        if file in rows_by_file and faults > max_rejects * rows_by_file[file]:
            own = runner.output(_STAGE, "of_file", rejects=rejects, file=file)
            tally_rows(
                runner, own, rows_by_file[file], max_rejects=max_rejects, hints=hints, harmless=harmless
            )


def first_rejects(runner: Runner, rejects: Table) -> Table:
    return runner.output(_STAGE, "first_by_reason", rejects=rejects)


def no_rejects(runner: Runner) -> Table:
    return runner.output(_STAGE, "no_rejects")

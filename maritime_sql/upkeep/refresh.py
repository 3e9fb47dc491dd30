"""`refresh`: repeats the analyses whose input has changed, and says what is new."""

from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import maritime_sql
from maritime_sql.catalog import COMMANDS, options_class
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import literal
from maritime_sql.engine.tables import Table
from maritime_sql.errors import MaritimeError
from maritime_sql.options.upkeep import RefreshOptions
from maritime_sql.results.folder import folder_locked
from maritime_sql.results.interrupts import stoppable
from maritime_sql.results.locks import locked
from maritime_sql.results.provenance import RUN_OPTIONS
from maritime_sql.results.record import Run
from maritime_sql.results.result import Findings, Preview, Result
from maritime_sql.results.run import run, with_keywords_of
from maritime_sql.results.store import Change
from maritime_sql.results.stores import check_exists, stores_of
from maritime_sql.units import counted
from maritime_sql.upkeep.comparing import CHANGES, changed_keys
from maritime_sql.upkeep.incremental import updated_findings
from maritime_sql.upkeep.planning import Repeat, planned_repeats
from maritime_sql.upkeep.publishing import publish

_SHOWN_ROWS = 5
_SHOWN_COLUMNS = (
    "key", "vessel_id", "vessel_a", "vessel_b", "name", "items", "pattern", "size", "count", "zone",
    "start_ts", "duration_s", "context",
)  # fmt: skip


class Outcome(NamedTuple):
    repeated: list[Run]
    """The new runs."""
    sentences: list[str]
    """About the analyses that cannot be repeated."""


@with_keywords_of(RefreshOptions)
def refresh(**given: Any) -> Result:
    """Run each stale analysis again with its recorded options. The table `changes` lists what is new.

    Each analysis is stored as it finishes, so a refresh that is stopped goes on from there the next time.
    """
    options = RefreshOptions.from_given(given)
    with ExitStack() as locks:
        if not options.from_:
            check_exists(Path(options.db or options.out or ""))
        locks.enter_context(
            locked(Path(options.db)) if options.db else folder_locked(Path(options.out or ""))
        )
        runner = DuckRunner(options)
        with closing(runner), stoppable(runner.interrupt):
            try:
                repeats = planned_repeats(runner, options)
            finally:
                runner.progress.stop()
        outcome, failures = Outcome([], []), []
        for repeat in repeats:
            if repeat.source is None:
                outcome.sentences.append(
                    f"`{repeat.run.command}` cannot be repeated, because its input was not a file or it "
                    "continued a state. Run it again yourself."
                )
                continue
            try:
                outcome.repeated.append(_repeated(repeat, options))
            except MaritimeError as error:
                failures.append((repeat.run.command, error))
        last = replace(options, from_=options.db or options.out, exits_after=False)
        last.db, last.out = None, options.out if options.db else None
        result = run(_concluded, outcome, last, command="refresh", is_stored=False)
    if failures:
        result.close()
        done = "".join(f" `{each.command}` is up to date." for each in outcome.repeated)
        causes = " ".join(
            f"`{command}` failed, and its results are still stale: {why}" for command, why in failures
        )
        raise MaritimeError(causes + done) from failures[0][1]
    return result


def _repeated(repeat: Repeat, options: RefreshOptions) -> Run:
    command = next(command for command in COMMANDS if command.name == repeat.run.command)
    analysis = getattr(maritime_sql, command.function).__wrapped__
    declared = options_class(command)
    shared = {name: value for name, value in vars(options).items() if name in RUN_OPTIONS}
    shared |= {"from_": repeat.origin, "out": None if options.db else options.out}

    def compared(runner: DuckRunner, source: object, its_options: Any) -> Findings:
        analyse = partial(analysis, runner, source, its_options)
        is_whole = options.rebuild or repeat.origin
        findings: Findings = (
            analyse() if is_whole else updated_findings(runner, repeat.run, its_options, analyse)
        )
        stores = stores_of(runner)
        tables = {name: rows for name, rows in findings.tables.items() if isinstance(rows, Table)}
        keyed = {name: rows.materialize() for name, rows in tables.items() if "key" in rows.columns()}
        findings.tables = {**findings.tables, **keyed}
        named = {f"{findings.schema}.{name}": rows for name, rows in keyed.items()}
        if changes := changed_keys(runner, stores.destinations[0], named):
            dated = f"SELECT {literal(stores.run_id)} AS run_id, * FROM {{changes}}"
            stores.other_changes.append(
                Change(CHANGES, runner.query("changes", dated, changes=changes), True)
            )
        return findings

    its_options = declared.from_given(repeat.options | shared | {"exits_after": False})
    with run(
        compared, repeat.source or None, its_options, command=command.name, keeps_tables=False
    ) as result:
        return result.run


def _concluded(runner: DuckRunner, outcome: Outcome, options: RefreshOptions) -> Findings:
    """Read back what the repeated runs changed, and publish."""
    stores = stores_of(runner)
    store = stores.sources[0]
    changes = runner.query(
        "changes", "SELECT '' AS run_id, '' AS table_name, '' AS key, '' AS change LIMIT 0"
    )
    if outcome.repeated and CHANGES in store.sources:
        changes = runner.query(
            "changes",
            "SELECT * FROM {logged} WHERE list_contains($run_ids, run_id) ORDER BY table_name, change, key",
            logged=store.read(CHANGES),
            run_ids=[each.run_id for each in outcome.repeated],
        ).materialize()
    counts: dict[str, Counter[str]] = {}
    tally = runner.query(
        "tally", "SELECT table_name, change, count(*) FROM {changes} GROUP BY ALL", changes=changes
    )
    for name, change, rows in sorted(tally.rows()):
        counts.setdefault(name, Counter())[change] = rows

    summary = []
    for each in outcome.repeated:
        summary.append(f"Refreshed `{each.command}`{_extent(each)}. {each.conclusion}".strip())
        summary += [_change_sentence(name, counts[name]) for name in each.tables if name in counts]
    summary += outcome.sentences
    if not summary:
        summary.append(f"Nothing in {store} is stale.")
    for folder in stores.destinations:
        published = publish(store, folder)
        summary.append(
            f"Published {counted(published, 'table')} to {folder}."
            if published
            else f"{folder} is up to date."
        )
    previews = [
        Preview(f"New in {name}", _first_new_rows(runner, store.read(name), changes, name))
        for name in counts
        if counts[name]["new"]
    ]
    facts = {"repeated": [each.command for each in outcome.repeated], "changes": counts}
    caveats = [caveat for each in outcome.repeated for caveat in each.caveats]
    return Findings("refresh", {"changes": changes}, summary, previews, facts=facts, caveats=caveats)


def _extent(run: Run) -> str:
    if reason := run.provenance.get("why_in_full"):
        return f" from all positions, because {reason}"
    return " from the recent positions" if "updated_from_ts" in run.provenance else ""


def _change_sentence(name: str, counts: Counter[str]) -> str:
    """
    >>> _change_sentence("clusters.groups", Counter(new=1200, gone=1))
    'In clusters.groups, 1,200 rows are new and 1 is gone.'
    """
    changes = [change for change in ("new", "longer", "shorter", "gone") if counts[change]]
    first, *others = (
        f"{counted(counts[change], *(('is', 'are') if at else ('row is', 'rows are')))} {change}"
        for at, change in enumerate(changes)
    )
    return f"In {name}, {', '.join([first, *others[:-1]])}{''.join(f' and {last}' for last in others[-1:])}."


def _first_new_rows(runner: DuckRunner, rows: Table, changes: Table, name: str) -> Table:
    """Leads come first, and otherwise the table's own order holds."""
    columns = rows.columns()
    shown = ", ".join(column for column in _SHOWN_COLUMNS if column in columns)
    order = "is_lead DESC, " * ("is_lead" in columns) + ("rank" if "rank" in columns else next(iter(columns)))
    sql = (
        f"SELECT {shown} FROM {{found}}\n"
        "WHERE key IN (SELECT key FROM {changes} WHERE table_name = $name AND change = 'new')\n"
        f"ORDER BY {order} LIMIT {_SHOWN_ROWS}"
    )
    return runner.query("first_new_rows", sql, found=rows, changes=changes, name=name).materialize()

"""`refresh`: repeats the analyses whose input has changed, and says what is new."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import maritime_sql
from maritime_sql.catalog import COMMANDS, options_class
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.errors import MaritimeError
from maritime_sql.options.upkeep import RefreshOptions
from maritime_sql.results.attaching import DatabaseInUseError
from maritime_sql.results.folder import folder_locked
from maritime_sql.results.interrupts import stoppable
from maritime_sql.results.locks import locked
from maritime_sql.results.provenance import RUN_OPTIONS
from maritime_sql.results.record import Run
from maritime_sql.results.result import Findings, Preview, Result
from maritime_sql.results.run import run, with_keywords_of
from maritime_sql.results.stores import check_exists, stores_of
from maritime_sql.units import counted
from maritime_sql.upkeep.comparing import changes_by, log_changes
from maritime_sql.upkeep.incremental import updated_findings
from maritime_sql.upkeep.planning import Repeat, planned_repeats
from maritime_sql.upkeep.publishing import publish
from maritime_sql.upkeep.summary import first_new_rows, sentences


class Outcome(NamedTuple):
    repeated: list[Run]
    """The new runs."""
    not_repeatable: list[str]
    failures: dict[str, MaritimeError]


@with_keywords_of(RefreshOptions)
def refresh(**given: Any) -> Result:
    """Run each stale analysis again with its recorded options. The table `changes` lists what is new.

    Each analysis is stored as it finishes, so a refresh that is stopped goes on from there the next time.
    """
    options = RefreshOptions.from_given(given)
    path = Path(options.db or options.out or "")
    if not options.from_:
        check_exists(path)
    with locked(path) if options.db else folder_locked(path):
        outcome = _repeat_all(options)
        reading = replace(options, from_=path, exits_after=False)
        reading.db, reading.out = None, options.out if options.db else None
        result = run(_concluded, outcome, reading, command="refresh", is_stored=False)
    if outcome.failures:
        result.close()
        causes = [
            f"`{name}` failed, and its results are still stale: {why}"
            for name, why in outcome.failures.items()
        ]
        raise MaritimeError(
            " ".join([*causes, *(f"`{each.command}` is up to date." for each in outcome.repeated)])
        )
    return result


def _repeat_all(options: RefreshOptions) -> Outcome:
    runner = DuckRunner(options)
    with closing(runner), stoppable(runner.interrupt):
        try:
            repeats = planned_repeats(runner, options)
        finally:
            runner.progress.stop()
    outcome = Outcome([], [repeat.run.command for repeat in repeats if repeat.source is None], {})
    for repeat in (repeat for repeat in repeats if repeat.source is not None):
        try:
            outcome.repeated.append(_repeated(repeat, options))
        except DatabaseInUseError:
            raise
        except MaritimeError as error:
            outcome.failures[repeat.run.command] = error
    return outcome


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
        log_changes(runner, findings)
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
    changes, counts = changes_by(runner, store, [each.run_id for each in outcome.repeated])
    summary = sentences(outcome.repeated, counts, outcome.not_repeatable) or [f"Nothing in {store} is stale."]
    for folder in stores.destinations:
        published = publish(store, folder)
        summary.append(
            f"Published {counted(published, 'table')} to {folder}."
            if published
            else f"{folder} is up to date."
        )
    previews = [
        Preview(f"New in {name}", first_new_rows(runner, store.read(name), changes, name))
        for name in counts
        if "new" in counts[name]
    ]
    facts = {"repeated": [each.command for each in outcome.repeated], "changes": counts}
    caveats = [caveat for each in outcome.repeated for caveat in each.caveats]
    return Findings("refresh", {"changes": changes}, summary, previews, facts=facts, caveats=caveats)

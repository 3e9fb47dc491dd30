"""The life of a run: check the options, open the engine and the stores, analyse, store, return relations."""

import inspect
from collections.abc import Callable
from contextlib import ExitStack
from functools import update_wrapper
from typing import Any, ParamSpec, Protocol, TypeVar, cast

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.errors import BudgetError
from maritime_sql.options.engine import EngineOptions
from maritime_sql.options.run import RunOptions
from maritime_sql.results.cache import StoreCache
from maritime_sql.results.datasets import note_queried_tables
from maritime_sql.results.interrupts import interrupts_held, stoppable
from maritime_sql.results.ownership import check_runs_table
from maritime_sql.results.recording import notes_on_store, record_run
from maritime_sql.results.result import Findings, Result
from maritime_sql.results.saving import changes_of, stage_changes
from maritime_sql.results.stores import Stores, check_unchanged, opened_stores
from maritime_sql.results.tracks import are_tracks_due

P = ParamSpec("P")
T = TypeVar("T")
CommandOptions = TypeVar("CommandOptions", bound=RunOptions)
Analysis = Callable[[DuckRunner, Any, CommandOptions], Findings]


class PublicFunction(Protocol[P]):
    def __call__(self, source: object = None, /, *args: P.args, **kwargs: P.kwargs) -> Result: ...


def public(
    options_class: Callable[P, CommandOptions], *, reads_only: bool = False
) -> Callable[[Analysis[CommandOptions]], PublicFunction[P]]:
    """Turn `analysis(runner, source, options)` into `function(source, *, each option)`.

    For one that `reads_only`, `db` and `out` name a store to read, which is `stores_of(runner).sources[0]`.
    """

    def decorate(analysis: Analysis[CommandOptions]) -> PublicFunction[P]:
        def function(source: object = None, /, **given: Any) -> Result:
            options = cast(type[CommandOptions], options_class).from_given(given)
            if reads_only:
                options.from_, options.db, options.out = (
                    options.from_ or options.db or options.out,
                    None,
                    None,
                )
            return run(analysis, source, options, is_stored=not reads_only)

        update_wrapper(function, analysis)
        source = inspect.Parameter("source", inspect.Parameter.POSITIONAL_ONLY, default=None)
        keywords = inspect.signature(options_class).parameters.values()
        vars(function)["__signature__"] = inspect.Signature([source, *keywords], return_annotation=Result)
        return cast(PublicFunction[P], function)

    return decorate


def with_keywords_of(options_class: Callable[P, object]) -> Callable[[Callable[..., T]], Callable[P, T]]:
    """Give `function(**given)` the keywords of an options class, for type checkers and `help`."""

    def decorate(function: Callable[..., T]) -> Callable[P, T]:
        returned = inspect.signature(function).return_annotation
        vars(function)["__signature__"] = inspect.signature(options_class).replace(return_annotation=returned)
        return function

    return decorate


def run(
    analysis: Analysis[CommandOptions],
    source: object,
    options: CommandOptions,
    *,
    command: str | None = None,
    is_stored: bool = True,
    keeps_tables: bool = True,
) -> Result:
    """Unless it `keeps_tables`, only the summary and the previews of the result can be read."""
    command = command or analysis.__name__.replace("_", " ")
    runner = open_runner(options)
    try:
        # The outer stack ends last, so that closing the stores is part of the commit.
        with stoppable(runner.interrupt), ExitStack() as commit, opened_stores(runner) as stores:
            commit.callback(runner.progress.stop)
            for store in stores.destinations:
                check_runs_table(store)
            cache = StoreCache(runner, stores)
            runner.cache = cache if options.cache and type(runner) is DuckRunner else None
            try:
                findings = analysis(runner, source, options)
            except BudgetError:
                cache.finish()  # The next try, with other thresholds, need not prepare again.
                raise
            note_queried_tables(runner)
            _settle(runner, findings, stores, keeps_tables=keeps_tables and not options.exits_after)
            check_unchanged(stores)
            changes = changes_of(runner, stores, findings) if is_stored else {}
            record = record_run(runner, stores, findings, changes, command, source)
            _end_shown_script(options, findings)
            if changes:
                with ExitStack() as staged:
                    stage_changes(staged, changes, record)
                    commit.enter_context(interrupts_held(for_good=options.exits_after))
                findings.summary += notes_on_store(stores, record)
            findings.summary += cache.finish() if is_stored else []
            runner.cache = None
    except BaseException:
        runner.close()
        raise
    return Result(runner, findings, record)


def open_runner(options: RunOptions) -> DuckRunner:
    if not (isinstance(options, EngineOptions) and options.engine == "spark"):
        return DuckRunner(options)
    from maritime_sql.engine.spark_session import open_session

    session = open_session(options)  # This comes first, as it explains a missing PySpark.
    from maritime_sql.engine.spark import SparkRunner

    return SparkRunner(options, session)


def _settle(runner: DuckRunner, findings: Findings, stores: Stores, *, keeps_tables: bool) -> None:
    """Compute the views that may read a store, since it is about to change or close, and make all local."""
    if stores.is_adding or (stores.read_from and keeps_tables):
        findings.tables = {name: rows and rows.materialize() for name, rows in findings.tables.items()}
    if stores.is_adding or stores.read_from:
        findings.previews = [each._replace(rows=each.rows.materialize()) for each in findings.previews]
    tracks = [stores.tracks.rows] if stores.tracks and are_tracks_due(stores) else []
    if stores.read_from in stores.destinations:
        tracks += [table for view in stores.views.values() for table in view.tables.values()]
    shown = [each.rows for each in findings.previews]
    runner.gather([table for table in (*findings.tables.values(), *shown, *tracks) if table])


def _end_shown_script(options: RunOptions, findings: Findings) -> None:
    """The script of `--show-sql` leaves out the storing, so that to replay it changes no store."""
    if options.show_sql:
        names = [f"-- {findings.schema}.{table} is {rows}" for table, rows in findings.tables.items() if rows]
        print("\n".join(["-- results/this_run", *names]), flush=True)
    options.show_sql = options.explain = False

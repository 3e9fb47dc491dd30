"""The life of a run: check the options, open the engine, analyse, store, return relations."""

import inspect
from collections.abc import Callable
from contextlib import ExitStack
from functools import update_wrapper
from pathlib import Path
from typing import Any, ParamSpec, Protocol, TypeVar, cast

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.interrupt import interruptible
from maritime_sql.engine.steps import Step
from maritime_sql.engine.tables import Table
from maritime_sql.options.engine import EngineOptions
from maritime_sql.options.run import RunOptions
from maritime_sql.results.database import list_stored, opened_database, store
from maritime_sql.results.folder import check_folder, staged_folder
from maritime_sql.results.record import new_run_id, record_run, utc_now
from maritime_sql.results.result import Findings, Result

P = ParamSpec("P")
CommandOptions = TypeVar("CommandOptions", bound=RunOptions)
Analysis = Callable[[DuckRunner, Any, CommandOptions], Findings]


class PublicFunction(Protocol[P]):
    def __call__(self, source: object = None, /, *args: P.args, **kwargs: P.kwargs) -> Result: ...


def public(
    options_class: Callable[P, CommandOptions],
) -> Callable[[Analysis[CommandOptions]], PublicFunction[P]]:
    """Turn `analysis(runner, source, options)` into `function(source, *, each option)`."""

    def decorate(analysis: Analysis[CommandOptions]) -> PublicFunction[P]:
        def function(source: object = None, /, **given: Any) -> Result:
            options = cast(type[CommandOptions], options_class).from_given(given)
            return run(analysis, source, options)

        update_wrapper(function, analysis)
        source = inspect.Parameter("source", inspect.Parameter.POSITIONAL_ONLY, default=None)
        keywords = inspect.signature(options_class).parameters.values()
        vars(function)["__signature__"] = inspect.Signature([source, *keywords], return_annotation=Result)
        return cast(PublicFunction[P], function)

    return decorate


def run(analysis: Analysis[CommandOptions], source: object, options: CommandOptions) -> Result:
    started = utc_now()
    run_id = new_run_id(started)
    if options.out:
        check_folder(Path(options.out))
    runner = _open_runner(options)
    try:
        with ExitStack() as stack:
            stack.callback(runner.progress.stop)
            stack.enter_context(interruptible(runner.interrupt))
            catalog = stack.enter_context(opened_database(runner, Path(options.db))) if options.db else None
            if options.connection and not options.db:
                list_stored(runner, runner.row(Step("results/catalog", "SELECT current_database()"))[0])
            findings = analysis(runner, source, options)
            shown = [each.step for each in findings.previews]
            runner.gather(
                [str(table) for table in findings.tables.values() if table]
                + [table.name for table in shown if isinstance(table, Table)],
                [step for step in shown if not isinstance(step, Table)],
            )
            if options.out or catalog:
                record_run(runner, findings, analysis.__name__.replace("_", " "), run_id, started)
            if options.out:
                stack.enter_context(staged_folder(runner, findings, Path(options.out), run_id))
            if catalog:
                store(runner, findings, catalog)
    except BaseException:
        runner.close()
        raise
    return Result(runner, findings, run_id)


def _open_runner(options: RunOptions) -> DuckRunner:
    if not (isinstance(options, EngineOptions) and options.engine == "spark"):
        return DuckRunner(options)
    from maritime_sql.engine.spark_session import open_session

    session = open_session(options)  # This comes first, as it explains a missing PySpark.
    from maritime_sql.engine.spark import SparkRunner

    return SparkRunner(options, session)

"""Ad hoc SQL over stored results."""

import inspect
import warnings
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, Concatenate, ParamSpec

from duckdb import DuckDBPyRelation

from maritime_sql.options.base import FilePath
from maritime_sql.options.query import QueryOptions
from maritime_sql.querying.exporting import export
from maritime_sql.querying.session import answered
from maritime_sql.querying.statements import query_text
from maritime_sql.results.relations import relation_for_caller

P = ParamSpec("P")


def _with_keywords_of(
    options_class: Callable[P, QueryOptions],
) -> Callable[
    [Callable[[FilePath, QueryOptions], DuckDBPyRelation]],
    Callable[Concatenate[FilePath, P], DuckDBPyRelation],
]:
    """Like `results.run.public`, for a function that stores nothing and returns one relation."""

    def decorate(answer: Callable[[FilePath, QueryOptions], DuckDBPyRelation]) -> Any:
        def function(query: FilePath, /, **given: Any) -> DuckDBPyRelation:
            return answer(query, QueryOptions.from_given(given))

        update_wrapper(function, answer)
        query = inspect.Parameter("query", inspect.Parameter.POSITIONAL_ONLY)
        keywords = inspect.signature(options_class).parameters.values()
        vars(function)["__signature__"] = inspect.Signature(
            [query, *keywords], return_annotation=DuckDBPyRelation
        )
        return function

    return decorate


@_with_keywords_of(QueryOptions)
def sql(query: FilePath, options: QueryOptions) -> DuckDBPyRelation:
    """Run SQL, or a `.sql` file, with the macros loaded.

    It reads the store that `db`, `out` or `from_` names, the database of `connection`, or the `results` of
    analyses that were not stored.

    The last statement's rows are computed before this returns, so the relation holds no file open.

    >>> import maritime_sql
    >>> maritime_sql.sql("SELECT deficiency_category_name($code)", parameters={"code": 7105}).fetchall()
    [('fire safety',)]
    """
    text = query_text(query)
    with answered(text, options) as (session, answer):
        rows = answer.materialize()
        if options.export:
            export(session.runner, rows, options.export, text)
    for sentence in session.stale_sentences:
        warnings.warn(sentence, stacklevel=3)
    return relation_for_caller(session.runner, rows)

"""Steps are written for DuckDB. sqlglot translates them, and this module mends what it leaves different."""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache

import sqlglot
from sqlglot import exp

from maritime_sql.engine.functions import all_functions
from maritime_sql.engine.steps import Step, literal

# DuckDB functions that Spark lacks or reads otherwise. `_1`, `_2`, ... are the arguments.
_FUNCTIONS = {
    "divide": "_1 DIV _2",
    "len": "CAST(size(_1) AS BIGINT)",  # Steps use `length` for text.
    "range": "IF(_1 < _2, sequence(CAST(_1 AS BIGINT), _2 - 1), array())",
    "list_extract": "try_element_at(_1, CAST(_2 AS INT))",
    "list_slice": "slice(_1, CAST(_2 AS INT), CAST(greatest(_3 - _2 + 1, 0) AS INT))",
    "list_reduce": "aggregate(_1, _3, _2)",
    "list_position": "nullif(array_position(_1, _2), 0)",
    "make_timestamp": "CAST(timestamp_micros(_1) AS TIMESTAMP_NTZ)",
    "epoch": "unix_micros(CAST(_1 AS TIMESTAMP_LTZ)) / 1e6",
    "epoch_us": "unix_micros(CAST(_1 AS TIMESTAMP_LTZ))",
    "isfinite": "(NOT isnan(_1) AND abs(_1) < CAST('inf' AS DOUBLE))",
    # Stirling's series, which is good to 1e-14 from 20 up. Every argument is a whole number.
    "lgamma": (
        "IF(_1 <= 20, ln(factorial(CAST(_1 AS INT) - 1)), (_1 - 0.5D) * ln(_1) - _1 + 0.9189385332046727D"
        " + (1D / 12 - (1D / 360 - (1D / 1260 - 1D / 1680 / _1 / _1) / _1 / _1) / _1 / _1) / _1)"
    ),
}


@lru_cache(maxsize=1024)
def tables_read(step: Step) -> frozenset[str]:
    """The names that a step takes from outside itself."""
    try:
        query = sqlglot.parse_one(step.sql, read=_reader())
    except sqlglot.ParseError:  # Only DuckDB can run it, as is so for some steps that read files.
        return frozenset()
    own = {cte.alias for cte in query.find_all(exp.CTE)}
    return frozenset(table.name for table in query.find_all(exp.Table) if table.name and not table.db) - own


def parse(step: Step, values: Mapping[str, object]) -> exp.Expr:
    sql = step.with_parameters_as(lambda name: literal(values[name]))
    return _with_macro_bodies(sqlglot.parse_one(sql, read=_reader()))


def _with_macro_bodies(query: exp.Expr) -> exp.Expr:
    """Spark has no macros, so each call of one gives way to its body."""
    for call in reversed(list(query.find_all(exp.Anonymous, bfs=True))):
        if call.name in all_functions():
            parameters, body = _macro(call.name)
            arguments = dict(zip(parameters, call.expressions, strict=True))
            body = exp.paren(body)
            for column in list(body.find_all(exp.Column)):
                if not column.table and column.name in arguments:
                    column.replace(exp.paren(arguments[column.name]))
            call.replace(body)
    return query


@cache
def _macro(name: str) -> tuple[list[str], exp.Expr]:
    parameters, _, body = all_functions()[name].definition.partition(") AS")
    query = _with_macro_bodies(sqlglot.parse_one(f"SELECT {body}", read=_reader()))
    return re.findall(r"\w+", parameters), query.expressions[0]


def to_spark(query: exp.Expr) -> str:
    for select in list(query.find_all(exp.Select)):
        _explode_sideways(select)
        _spell_out_windows(select)
        _share_lookup_lists(select)
    # Children first, so that a mended node's arguments are already mended.
    for node in reversed(list(query.walk(bfs=True))):
        mend = _MENDS.get(type(node))
        if mend and not isinstance(node.parent, exp.Table):  # Spark has `range` as a table too.
            node.replace(exp.Paren()).replace(mend(node))
    return query.sql(dialect="spark", pretty=True, unsupported_level=sqlglot.ErrorLevel.IGNORE)


@cache
def _reader() -> sqlglot.Dialect:
    """DuckDB's dialect, except that the functions above stay as they were written."""
    from sqlglot.dialects.duckdb import DuckDB

    class Reader(DuckDB):
        class Parser(DuckDB.parser_class):  # type: ignore[valid-type,misc]
            FUNCTIONS = {  # noqa: RUF012
                name: build
                for name, build in DuckDB.parser_class.FUNCTIONS.items()
                if name.lower() not in _FUNCTIONS and name.lower() not in all_functions()
            }

    return Reader()


def _spelt(template: str, *arguments: exp.Expr) -> exp.Expr:
    def fill(node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.Column) and node.name[0] == "_" and node.name[1:].isdecimal():
            argument = arguments[int(node.name[1:]) - 1].copy()
            return exp.paren(argument) if isinstance(argument, exp.Binary) else argument
        return node

    return exp.paren(sqlglot.parse_one(template, read="spark").transform(fill))


def _explode_sideways(select: exp.Select) -> None:
    """Spark allows one `explode` a list of columns, and none inside an expression. DuckDB zips them."""
    lists = [
        found
        for column in select.expressions
        for found in column.find_all(exp.Explode)
        if found.parent_select is select
    ]
    if not lists:
        return
    if not select.args.get("from_"):
        select.from_(exp.select("1").subquery("_one"), copy=False)
    for star in [column for column in select.expressions if isinstance(column, exp.Star)]:
        star.set("except_", [*(star.args.get("except_") or []), exp.column("_at"), exp.column("_element")])
    names = exp.TableAlias(
        this=exp.to_identifier("_unnested"), columns=list(map(exp.to_identifier, ("_at", "_element")))
    )
    select.append(
        "laterals", exp.Lateral(this=exp.Posexplode(this=lists[0].this.copy()), view=True, alias=names)
    )
    lists[0].replace(exp.column("_element"))
    for other in lists[1:]:
        other.replace(exp.Anonymous(this="list_extract", expressions=[other.this, exp.column("_at") + 1]))


def _spell_out_windows(select: exp.Select) -> None:
    """Spark cannot add a frame to a named window, and takes `OVER w - x` for a name with a hyphen."""
    named = {window.name: window for window in select.args.get("windows") or []}
    select.set("windows", None)
    for window in list(select.find_all(exp.Window)):
        if window.parent_select is select and (base := named.get(window.alias)):
            window.set("alias", None)
            for part in ("partition_by", "order", "spec"):
                window.set(part, window.args.get(part) or base.copy().args.get(part))


def _share_lookup_lists(select: exp.Select) -> None:
    """A step may cross join one row of lists only to index them. Spark would copy them into every row."""
    for join in [join for join in select.args.get("joins") or [] if join.kind == "CROSS"]:
        uses = [column for column in select.find_all(exp.Column) if column.table == join.this.alias_or_name]
        if uses and all(isinstance(use.parent, exp.Bracket) and use.arg_key == "this" for use in uses):
            for use in uses:
                use.replace(exp.select(use.copy()).from_(join.this.copy()).subquery())
            join.pop()


def _function(node: exp.Anonymous) -> exp.Expr:
    name = node.name.lower()
    if name not in _FUNCTIONS:
        return node
    from_zero = [exp.convert(0)] if name == "range" and len(node.expressions) == 1 else []
    return _spelt(_FUNCTIONS[name], *from_zero, *node.expressions)


def _number(node: exp.Literal) -> exp.Expr:
    """Spark's decimals keep few digits when they are divided."""
    return exp.cast(node, "DOUBLE") if node.is_number and not node.is_int else node


def _window(node: exp.Window) -> exp.Expr:
    is_rank = isinstance(node.this, exp.RowNumber | exp.Rank | exp.DenseRank)
    return exp.cast(node, "BIGINT") if is_rank else node


def _element(node: exp.Bracket) -> exp.Expr:
    return _spelt(_FUNCTIONS["list_extract"], node.this, node.expressions[0])


def _ordered_list(node: exp.ArrayAgg) -> exp.Expr:
    if not isinstance(node.this, exp.Order):
        return node
    keys = [ordered.this for ordered in node.this.expressions]
    fields = ", ".join(f"_{at + 2} AS key{at}" for at in range(len(keys)))
    template = f"transform(array_sort(collect_list(struct({fields}, _1 AS value))), each -> each.value)"
    return _spelt(template, node.this.this, *keys)


def _cast(node: exp.Cast) -> exp.Expr:
    """A TIMESTAMP has no zone in DuckDB."""
    if node.to.is_type("timestamp"):
        node.set("to", exp.DataType.build("timestampntz"))
    return node


def _common_table(node: exp.CTE) -> exp.Expr:
    node.set("materialized", None)
    return node


def _shift(node: exp.Binary) -> exp.Expr:
    node.set("expression", exp.cast(node.expression, "INT"))
    return node


_MENDS: dict[type[exp.Expr], Callable[..., exp.Expr]] = {
    exp.Anonymous: _function,
    exp.ArrayAgg: _ordered_list,
    exp.BitwiseLeftShift: _shift,
    exp.BitwiseRightShift: _shift,
    exp.Bracket: _element,
    exp.Cast: _cast,
    exp.CTE: _common_table,
    exp.Literal: _number,
    exp.Window: _window,
}

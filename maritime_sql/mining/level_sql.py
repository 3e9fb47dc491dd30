"""The self-joins of an Apriori level, built with sqlglot for the width of bitmap that suits the data.

A row of `bitmaps` is one chunk of one set's bitmap: `node, parent, code, chunk, w0, w1, ...`. Wide rows pay
for one join and one aggregation with many words; narrow rows skip more empty ones.
"""

from collections.abc import Callable, Iterable
from functools import cache, reduce

from sqlglot import exp

from maritime_sql.engine.steps import Step


def packed_pairs(width: int) -> Step:
    """The bitmaps of level 2, from `pair_words`."""
    word = _column("words.word")
    chunk = exp.Anonymous(this="divide", expressions=[word.copy(), exp.convert(width)])
    words = [
        _call("bit_or", exp.case().when((word % width).eq(at), _column("words.bits")).else_(exp.convert(0)))
        for at in range(width)
    ]
    query = (
        exp.select(*_level_columns(), chunk.as_("chunk"), *_named(words), copy=False)
        .from_(_table("pair_words", "words"), copy=False)
        .join("level", on=_equal("words.first_code", "level.parent", "words.code", "level.code"), copy=False)
        .join("families", on=_equal("level.parent", "families.parent"), copy=False)
        .group_by(*_level_columns(), chunk, copy=False)
    )
    return _step("packed_pairs", "One row a chunk of the bitmap of a frequent pair.", query)


@cache
def joined_level(width: int) -> Step:
    """Count the unions of two children of one parent, for the parents in batch `$batch` of `$batches`."""
    # bit_count gives a TINYINT, which two full words would overflow.
    counts = [exp.cast(_call("bit_count", overlap), "SMALLINT", copy=False) for overlap in _overlaps(width)]
    support = exp.Sum(this=_folded(exp.Add, counts))
    siblings = _equal("a.parent", "b.parent", "a.chunk", "b.chunk").and_(
        _column("a.code") < _column("b.code")
    )
    exclusion = _equal("a.code", "excluded.low_code", "b.code", "excluded.high_code")
    keys = [_column("a.node").as_("parent"), _column("b.node").as_("sibling"), _column("b.code")]
    query = (
        exp.select(*keys, exp.cast(support, "BIGINT").as_("count"), copy=False)
        .from_(_table("bitmaps", "a"), copy=False)
        .join(_table("bitmaps", "b"), on=siblings, copy=False)
        .join("excluded", on=exclusion, join_type="anti", copy=False)
        .where((_column("a.parent") % _parameter("batches")).eq(_parameter("batch")), copy=False)
        .group_by(*map(_column, ("a.node", "b.node", "b.code")), copy=False)
        .having(support >= _parameter("min_count"), copy=False)
    )
    return _step("joined_level", "One row a frequent union of two sets with one parent.", query)


@cache
def next_bitmaps(width: int) -> Step:
    """The bitmaps of the new level: each set's is the overlap of the two that it was joined from."""
    query = (
        exp.select(*_level_columns(), _column("a.chunk"), *_named(_overlaps(width)), copy=False)
        .from_("level", copy=False)
        .join("families", on=_equal("level.parent", "families.parent"), copy=False)
        .join(_table("bitmaps", "a"), on=_equal("level.parent", "a.node"), copy=False)
        .join(_table("bitmaps", "b"), on=_equal("level.sibling", "b.node", "a.chunk", "b.chunk"), copy=False)
        .where(exp.paren(_folded(exp.BitwiseOr, _overlaps(width))).neq(0), copy=False)
    )
    return _step("next_bitmaps", "One row a chunk, with a bit set, of the bitmap of a set to extend.", query)


def _overlaps(width: int) -> list[exp.Expr]:
    pairs = ((_column(f"a.w{at}"), _column(f"b.w{at}")) for at in range(width))
    return [exp.Paren(this=exp.BitwiseAnd(this=left, expression=right)) for left, right in pairs]


def _level_columns() -> list[exp.Expr]:
    return [_column(f"level.{name}") for name in ("node", "parent", "code")]


def _named(words: Iterable[exp.Expr]) -> list[exp.Expr]:
    return [exp.alias_(word, f"w{at}", copy=False) for at, word in enumerate(words)]


def _folded(operator: Callable[..., exp.Expr], operands: Iterable[exp.Expr]) -> exp.Expr:
    return reduce(lambda left, right: operator(this=left, expression=right), operands)


def _equal(*names: str) -> exp.Expr:
    """Each pair of columns in turn is equal."""
    return exp.and_(*(_column(a).eq(_column(b)) for a, b in zip(names[::2], names[1::2], strict=True)))


def _column(name: str) -> exp.Column:
    table, column = name.split(".")
    return exp.column(column, table)


def _table(name: str, alias: str) -> exp.Table:
    return exp.table_(name, alias=alias)


def _call(name: str, argument: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=[argument])


def _parameter(name: str) -> exp.Var:
    return exp.var(f"${name}")


def _step(name: str, row: str, query: exp.Expr) -> Step:
    # These queries need no dialect, and importing DuckDB's would add to every run's start.
    return Step(
        f"mining/{name}", f"-- {row}\n{query.sql(pretty=True, copy=False, normalize_functions=False)}"
    )

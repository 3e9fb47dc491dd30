"""The self-joins of an Apriori level, generated for the width of bitmap that suits the data.

A row of `bitmaps` is one chunk of one set's bitmap: `node, parent, code, chunk, w0, w1, ...`. Wide rows pay
for one join and one aggregation with many words; narrow rows skip more empty ones. Only the lists of words
are generated. Tables and values stay placeholders, as in a stage.
"""

from collections.abc import Iterable

_EXCLUSION = "ANTI JOIN {excluded} ON a.code = excluded.low_code AND b.code = excluded.high_code"


def pair_bitmaps(width: int) -> str:
    words = (f"bit_or(CASE WHEN word % {width} = {at} THEN bits ELSE 0 END)" for at in range(width))
    return f"""-- One row per chunk of the bitmap of a frequent pair that has a sibling.
SELECT
    newest.node, newest.parent, newest.code, word // {width} AS chunk,
    {_as_columns(words)}
FROM {{pair_words}}
INNER JOIN {{newest}} ON pair_words.first_code = newest.parent AND pair_words.code = newest.code
INNER JOIN {{sibling_groups}} ON newest.parent = sibling_groups.parent
GROUP BY newest.node, newest.parent, newest.code, word // {width}"""


def next_bitmaps(width: int) -> str:
    """A set's bitmap is the intersection of the two that it was joined from."""
    return f"""-- One row per chunk with a bit set in the bitmap of a set that has a sibling.
SELECT
    newest.node, newest.parent, newest.code, a.chunk,
    {_as_columns(_intersections(width))}
FROM {{newest}}
INNER JOIN {{sibling_groups}} ON newest.parent = sibling_groups.parent
INNER JOIN {{bitmaps}} AS a ON newest.parent = a.node
INNER JOIN {{bitmaps}} AS b ON newest.sibling = b.node AND a.chunk = b.chunk
WHERE ({" | ".join(_intersections(width))}) != 0"""


def joined_level(width: int, with_exclusions: bool) -> str:
    # bit_count gives a TINYINT, which two full words would overflow.
    bits = " + ".join(f"CAST(bit_count{word} AS SMALLINT)" for word in _intersections(width))
    return f"""-- One row per frequent union of two sets with one parent, for one batch of parents.
SELECT a.node AS parent, b.node AS sibling, b.code, CAST(sum({bits}) AS BIGINT) AS count
FROM {{bitmaps}} AS a
INNER JOIN {{bitmaps}} AS b ON a.parent = b.parent AND a.chunk = b.chunk AND a.code < b.code
{_EXCLUSION if with_exclusions else ""}
WHERE a.parent % $batches = $batch
GROUP BY a.node, b.node, b.code
HAVING sum({bits}) >= $min_count"""


def _intersections(width: int) -> list[str]:
    return [f"(a.w{at} & b.w{at})" for at in range(width)]


def _as_columns(words: Iterable[str]) -> str:
    return ",\n    ".join(f"{word} AS w{at}" for at, word in enumerate(words))

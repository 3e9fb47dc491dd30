"""SQL for values as people spell them. Each takes SQL and its type, and gives NULL for what it cannot read.

The usual spelling is tried first, so that the others cost nothing in a clean file.
"""

from maritime_sql.engine.steps import literal

MISSING = ("", "null", "none", "nan", "n/a", "#n/a", "na", "<na>", "nat", "\\n", "-")
_TRUE = ("1", "-1", "1.0", "-1.0", "true", "t", "yes", "y", "x", "ja", "oui", "si", "wahr", "vrai", "是")
_FALSE = ("0", "0.0", "false", "f", "no", "n", "nein", "nej", "nei", "non", "falsch", "faux", "否")
_BLANKS = literal(" \t\r\n\u00a0\u202f\u200b\ufeff")
_WIDE_DIGITS = "".join(map(chr, range(0xFF10, 0xFF1A)))
"""As Chinese and Japanese keyboards type them."""


def is_integer(kind: str) -> bool:
    return kind.endswith(("INT", "INTEGER"))


def is_numeric(kind: str) -> bool:
    return is_integer(kind) or kind in ("DOUBLE", "FLOAT") or (kind.startswith("DECIMAL") and "[" not in kind)


def first_of(sql: str, quick: str, *slow: str) -> str:
    """The first reading of `sql` that gives a value. The slow ones run only on rows that are left."""
    # Outside a CASE, the optimiser would work out their common parts for every row.
    return (
        f"coalesce({', '.join([quick, *(f'CASE WHEN {sql} IS NOT NULL THEN {each} END' for each in slow)])})"
    )


def is_one_of(sql: str, words: tuple[str, ...]) -> str:
    # A long IN list would become a join, which runs even for a column that nobody reads.
    return f"list_contains({literal(words)}, lower({sql}))"


def trimmed(sql: str, kind: str) -> str:
    sql = sql if kind == "VARCHAR" else f"CAST({sql} AS VARCHAR)"
    # Trimming decodes every character, so skip it where both ends are printable ASCII.
    is_bare = f"{sql} >= '!' AND {sql} < '~' AND right({sql}, 1) BETWEEN '!' AND '~'"
    return f"CASE WHEN {is_bare} THEN {sql} ELSE trim({sql}, {_BLANKS}) END"


def text(sql: str, kind: str) -> str:
    """Trimmed text, with its accents composed. Words for a missing value, such as NULL and None, are NULL."""
    bare = trimmed(sql, kind)
    return f"CASE WHEN NOT {is_one_of(bare, MISSING)} THEN nfc_normalize({bare}) END"


def id_text(sql: str, kind: str) -> str:
    """An id as text: `219000001.0` is `219000001`, and `007` keeps its zeros."""
    if is_integer(kind):
        return f"CAST({sql} AS VARCHAR)"
    sql = sql if kind == "VARCHAR" else f"CAST({sql} AS VARCHAR)"
    # Most ids start with a digit and need nothing done, which is several times quicker to see than to do.
    has_no_mark = " AND ".join(f"NOT contains({sql}, '{mark}')" for mark in ".,")
    is_plain = f"{sql} >= '0' AND {sql} < ':' AND {has_no_mark} AND right({sql}, 1) BETWEEN '!' AND '~'"
    narrow = f"CASE WHEN regexp_full_match({sql}, '[{_WIDE_DIGITS}]+') THEN {_narrowed(sql)} END"
    tidy = f"coalesce({narrow}, {text(sql, 'VARCHAR')})"
    respelt = rf"""regexp_replace({tidy}, '^(?:(\d+)[.,]0+|="(.*)"|''(\d+))$', '\1\2\3')"""
    return f"CASE WHEN {is_plain} THEN {sql} ELSE {respelt} END"


def _narrowed(sql: str) -> str:
    """A number's digits, point and sign in ASCII."""
    return f"translate({sql}, '{_WIDE_DIGITS},\uff0e\u2212\uff0d', '0123456789..--')"


def is_total(sql: str) -> str:
    """Whether an id's cell marks a spreadsheet's row of totals, which would pass for a record."""
    return rf"regexp_full_match({sql}, '(?i)\s*(grand |sub)?totals?:?\s*')"


def number(sql: str, kind: str) -> str:
    """A finite DOUBLE. A comma is a decimal comma; for quantities in thousands use `whole_number`."""
    parsed = any_number(sql, kind)
    return parsed if is_integer(kind) else f"CASE WHEN isfinite({parsed}) THEN {parsed} END"


def any_number(sql: str, kind: str) -> str:
    """As `number`, but NaN and infinity pass, for a caller that checks the range anyway."""
    if kind == "DOUBLE":
        return sql
    if is_numeric(kind):
        return f"CAST({sql} AS DOUBLE)"
    sql = sql if kind == "VARCHAR" else f"CAST({sql} AS VARCHAR)"
    respelt = _narrowed(f"trim({sql}, {_BLANKS})")
    return first_of(sql, f"try_cast({sql} AS DOUBLE)", f"try_cast({respelt} AS DOUBLE)")


def whole_number(sql: str, kind: str) -> str:
    """A BIGINT such as a tonnage, rounded. `34,492`, `34.492` and `34 492` are all thousands."""
    rounded = f"try_cast(round({number(sql, kind)}) AS BIGINT)"
    if is_numeric(kind):
        return rounded
    bare, mark = trimmed(sql, kind), "[,. ''\u00a0\u202f\u2019]"
    is_grouped = rf"regexp_full_match({bare}, '-?[1-9]\d{{0,2}}({mark}\d{{3}})+([.,]\d\d?)?')"
    ungrouped = rf"regexp_replace({bare}, '{mark}(\d{{3}})', '\1', 'g')"
    return (
        f"CASE WHEN {is_grouped} THEN try_cast(replace({ungrouped}, ',', '.') AS BIGINT) ELSE {rounded} END"
    )


def boolean(sql: str, kind: str) -> str:
    """Yes or no in the usual words. Databases such as Access write yes as -1."""
    if kind == "BOOLEAN":
        return sql
    bare = trimmed(sql, kind)
    return f"CASE WHEN {is_one_of(bare, _TRUE)} THEN TRUE WHEN {is_one_of(bare, _FALSE)} THEN FALSE END"

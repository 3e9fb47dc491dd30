"""Calls of the macros in `sql/functions/parsing.sql`, for values of any type."""

MISSING = ("", "null", "none", "nan", "n/a", "#n/a", "na", "<na>", "nat", "\\n", "-")
"""The words that the macro `is_missing_word` knows, for samples that are judged in Python."""


def is_integer(kind: str) -> bool:
    return kind.endswith(("INT", "INTEGER"))


def is_numeric(kind: str) -> bool:
    return is_integer(kind) or kind in ("DOUBLE", "FLOAT") or (kind.startswith("DECIMAL") and "[" not in kind)


def as_text(sql: str, kind: str) -> str:
    return sql if kind == "VARCHAR" else f"CAST({sql} AS VARCHAR)"


def as_double(sql: str, kind: str, macro: str = "parse_double") -> str:
    """A DOUBLE, which may be NaN or infinite. The macro reads a value that is not a number already."""
    if kind == "DOUBLE":
        return sql
    return f"CAST({sql} AS DOUBLE)" if is_numeric(kind) else f"{macro}({as_text(sql, kind)})"


def text(sql: str, kind: str) -> str:
    return f"parse_text({as_text(sql, kind)})"


def id_text(sql: str, kind: str) -> str:
    return as_text(sql, kind) if is_integer(kind) else f"parse_id({as_text(sql, kind)})"


def number(sql: str, kind: str) -> str:
    return as_double(sql, kind) if is_integer(kind) else f"finite({as_double(sql, kind)})"


def whole_number(sql: str, kind: str) -> str:
    if is_numeric(kind):
        return f"try_cast(round({number(sql, kind)}) AS BIGINT)"
    return f"parse_whole_number({as_text(sql, kind)})"


def boolean(sql: str, kind: str) -> str:
    return sql if kind == "BOOLEAN" else f"parse_boolean({as_text(sql, kind)})"

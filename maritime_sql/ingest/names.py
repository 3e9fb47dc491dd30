"""Column names, matched without regard to case, spacing or punctuation."""

import re
from collections.abc import Iterable, Sequence

from maritime_sql.errors import InputError, OptionError

_LISTED = 30
_RESERVED = ("rowid", "_file", "_row", "_text", "_bad_line")


def folded(name: str) -> str:
    """
    >>> folded("# Base_Date Time ")
    'basedatetime'
    """
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()


def distinct_names(header: Iterable[str]) -> list[str]:
    """Names that SQL can tell apart; a nameless column is called by its place.

    >>> distinct_names([" lat", "", "LAT"])
    ['lat', 'column2', 'LAT (2)']
    """
    names: dict[str, str] = {}
    for place, cell in enumerate(header, 1):
        name = stem = " ".join(cell.split()) or f"column{place}"
        copy = 1
        while name.lower() in names or name.lower() in _RESERVED:
            copy += 1
            name = f"{stem} ({copy})"
        names[name.lower()] = name
    return list(names.values())


def chosen_columns(pairs: Sequence[str]) -> dict[str, str]:
    """The `--column FIELD=NAME` options, as names by field."""
    chosen = {}
    for pair in pairs:
        field, _, name = pair.partition("=")
        if not (field.strip() and name.strip()):
            raise OptionError(f"--column: {pair!r} is not FIELD=NAME, such as lon=Longitude.")
        chosen[field.strip().lower()] = name.strip()
    return chosen


def check_fields(pairs: Sequence[str], fields: Iterable[str]) -> None:
    """Refuse a `--column` whose field the command does not have."""
    known = list(fields)
    for field in chosen_columns(pairs).keys() - known:
        raise OptionError(f"--column: there is no field {field!r}. The fields are {', '.join(known)}.")


def match(columns: Iterable[str], wanted: Iterable[str]) -> str | None:
    """The column for the first wanted name that has one. A unit in brackets may follow the name.

    >>> match(["Speed (kn)", "LAT"], ["sog", "speed"])
    'Speed (kn)'
    """
    names = list(columns)[::-1]
    spellings = {folded(re.sub(r"\s*[(\[].*[)\]]$", "", name)): name for name in names}
    spellings |= {folded(name): name for name in names}
    for name in wanted:
        if name in names:
            return name
        if folded(name) in spellings:
            return spellings[folded(name)]
    return None


def no_column(label: str, field: str, columns: Iterable[str], chosen: str | None = None) -> InputError:
    names = list(columns)
    listing = ", ".join(name[:40] for name in names[:_LISTED]) + (", ..." if names[_LISTED:] else "")
    if chosen:
        return InputError(f"--column {field}={chosen}: {label} has no such column. It has: {listing}.")
    return InputError(
        f"{label} has no {field} column. Name it with --column {field}=NAME. It has: {listing}."
    )

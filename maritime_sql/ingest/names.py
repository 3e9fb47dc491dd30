"""Column names, matched without regard to case, spacing or punctuation."""

import re
from collections.abc import Iterable
from functools import cache

_LISTED = 30
_SHOWN_CHARACTERS = 80
_RESERVED_PREFIX = "_ais_"
_RESERVED = ("rowid", "_file", "_row", "_text", "_file_no", "_fault")


@cache
def folded(name: str) -> str:
    """
    >>> folded("# Base_Date Time ")
    'basedatetime'
    """
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()


@cache
def snake_case(name: str) -> str:
    """
    >>> snake_case("PscInspectionID"), snake_case("IMONumber (7 digits)")
    ('psc_inspection_id', 'imo_number_7_digits')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", name)
    return re.sub(r"[\W_]+", "_", spaced.lower()).strip("_")


@cache
def without_unit(name: str) -> str:
    """
    >>> without_unit("Speed [km/h]")
    'Speed'
    """
    return re.sub(r"\s*[(\[\uff08].*[)\]\uff09]$", "", name)


def listing(names: Iterable[str], most: int = _LISTED) -> str:
    """
    >>> listing("abc", most=2)
    'a, b and 1 more'
    """
    shown = [name[:_SHOWN_CHARACTERS] for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if shown[most:] else "")


def distinct_names(header: Iterable[str]) -> list[str]:
    """Names that SQL can tell apart; a nameless column is called by its place.

    >>> distinct_names([" lat", "", "LAT"])
    ['lat', 'column2', 'LAT (2)']
    """
    names: dict[str, str] = {}
    for place, cell in enumerate(header, 1):
        name = stem = " ".join(cell.split()) or f"column{place}"
        if name.lower().startswith(_RESERVED_PREFIX):
            name = stem = name.removeprefix("_")
        copy = 1
        while name.lower() in names or name.lower() in _RESERVED:
            copy += 1
            name = f"{stem} ({copy})"
        names[name.lower()] = name
    return list(names.values())


def match(columns: Iterable[str], wanted: Iterable[str]) -> str | None:
    """The column for the first wanted name that has one. A unit in brackets may follow the name.

    >>> match(["Speed (kn)", "LAT"], ["sog", "speed"])
    'Speed (kn)'
    """
    names = list(columns)[::-1]
    spellings = {folded(without_unit(name)): name for name in names}
    spellings |= {folded(name): name for name in names}
    for name in wanted:
        if name in names:
            return name
        if folded(name) in spellings:
            return spellings[folded(name)]
    return None

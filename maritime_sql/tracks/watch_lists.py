"""The ships that `--vessel` names: typed ids and names, and files that list them."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from maritime_sql.errors import InputError

_FILE_ENDINGS = (".csv", ".tsv", ".txt", ".list")
_ID_HEADING = re.compile(r"(vessel|ship)?\W*(mmsi|imo|ssvid)\W*(no|number)?\W*|(vessel|ship)\W*id")
_NAME_HEADING = re.compile(r"(vessel|ship)?\W*name|vessel|ship")


def vessel_terms(given: Sequence[str]) -> list[str]:
    """Each id, IMO number or name, with the entries of a watch list in place of its path."""
    terms: list[str] = []
    for term in given:
        if term.lower().endswith(_FILE_ENDINGS) or (len(term) < 250 and Path(term).is_file()):
            terms += _watch_list(Path(term))
        elif re.fullmatch(r"\s*\d{5,}(\s*,\s*\d{5,})+\s*", term):
            terms += term.split(",")
        else:
            terms.append(term)
    return list(dict.fromkeys(map(_as_plain_number, terms)))


def _as_plain_number(term: str) -> str:
    """A spreadsheet may group an id's digits, or write it with a decimal point or an exponent."""
    term = unicodedata.normalize("NFKC", term).strip()
    if re.fullmatch(r"\d{1,3}([ ,.']\d{3}){2,}", term):
        return re.sub(r"\D", "", term)
    if re.fullmatch(r"\d{5,}\.0+|\d\.\d{8}[eE]\+?0?8|\d\.\d{6}[eE]\+?0?6", term):
        return str(round(float(term)))
    return term


def _watch_list(path: Path) -> list[str]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise InputError(f"Cannot read the watch list {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise InputError(f"The watch list {path} is not UTF-8 text. Save it as CSV in UTF-8.") from error
    lines = [line for line in lines if not line.lstrip().startswith("#")]
    delimiter = max(",;\t", key="".join(lines).count)
    rows = [[value.strip() for value in row] for row in csv.reader(lines, delimiter=delimiter)]
    if not (entries := list(_entries([row for row in rows if any(row)]))):
        raise InputError(f"The watch list {path} names no ship. Write one MMSI, IMO number or name per line.")
    return entries


def _entries(rows: list[list[str]]) -> Iterator[str]:
    """A row's ids, or its name if it has none, since many ships share a name."""
    for position, header in enumerate(rows):
        headings = [heading.lower().replace("_", " ") for heading in header]
        ids = [column for column, heading in enumerate(headings) if _ID_HEADING.fullmatch(heading)]
        names = [column for column, heading in enumerate(headings) if _NAME_HEADING.fullmatch(heading)]
        if ids or names:
            for row in rows[position + 1 :]:
                yield from _values(row, ids) or _values(row, names)
            return
    for row in rows:
        yield from [value for value in row if value.isdecimal() and len(value) > 4] or [
            next(filter(None, row))
        ]


def _values(row: list[str], columns: list[int]) -> list[str]:
    return [row[column] for column in columns if column < len(row) and row[column]]

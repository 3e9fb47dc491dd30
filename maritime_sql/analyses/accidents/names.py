"""Names of causes and factors: what makes two the same, and how a cell lists several."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from maritime_sql.ingest.values import MISSING

LIST_MARK = "\x1f"
"""Stands between the members of a value that was a list in the input."""

NO_CAUSE = (
    *("unknown", "not known", "undetermined", "unspecified", "not reported", "not applicable", "?"),
    *("not at fault", "none; not at fault", "none; boat not at fault"),
)
_SEPARATORS = ("|", ";", "\n", ",")


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).lower().split())


def key_of(name: str) -> str:
    """
    >>> key_of("Skill-Based  Errors") == key_of("skill_based errors")
    True
    """
    return re.sub(r"[\s_\-\u200b]+|\.$", "", tidy(name).casefold())


_MISSING_KEYS = frozenset(map(key_of, (*MISSING, *NO_CAUSE)))


def is_missing(name: str) -> bool:
    return key_of(name) in _MISSING_KEYS


def spellings(occurrences: Mapping[str, int]) -> dict[str, str]:
    """The commonest spelling of each name, in lower case, by key."""
    tidied: Counter[str] = Counter()
    for name, times in occurrences.items():
        tidied[tidy(name)] += times
    return {key_of(name): name for name in sorted(tidied, key=lambda name: (tidied[name], " " in name, name))}


def listed(values: Iterable[str]) -> list[str]:
    """The parts of an option that is both comma-separated and repeatable."""
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


class Splitter:
    """Cuts cells into names. A known name that holds a separator stays whole."""

    def __init__(self, known: Collection[str]) -> None:
        self._known = set(map(key_of, known))
        joined = [name for name in (*known, *NO_CAUSE) if any(mark in name for mark in _SEPARATORS)]
        patterns = (r"[\s_-]*".join(map(re.escape, key_of(name))) for name in sorted(joined, key=len)[::-1])
        self._whole = rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)"

    def split(self, cell: str, separator: str | None) -> list[str]:
        """
        >>> Splitter(["bow, or stern"]).split("['Fog', 'Bow, or stern']", ",")
        ['Fog', 'Bow, or stern']
        """
        if separator is None or LIST_MARK in cell:
            return cell.split(LIST_MARK)
        cell = cell.strip("[]{}") if cell[0] + cell[-1] in ("[]", "{}") else cell
        tokens = rf"(?P<cut>{re.escape(separator)})"
        cut = re.sub(f"(?i:{self._whole})|{tokens}", lambda met: LIST_MARK if met["cut"] else met[0], cell)
        return [name.strip().strip("'\"") for name in cut.split(LIST_MARK)]

    def find_separator(self, cells: Iterable[str]) -> str | None:
        """Commas also occur within names, so they divide only where a part is known or recurs elsewhere."""
        texts = [cell for cell in cells if LIST_MARK not in cell]
        for separator in _SEPARATORS:
            if any(separator in cell and len(self.split(cell, separator)) > 1 for cell in texts):
                break
        else:
            return None
        if separator != "," or any(cell.startswith("[") for cell in texts):
            return separator
        lists = {frozenset(map(key_of, self.split(cell, ","))) for cell in texts}
        met = Counter(key for keys in lists for key in keys)
        parts = {key for keys in lists if len(keys) > 1 for key in keys}
        return "," if any(met[key] > 1 or key in self._known for key in parts) else None

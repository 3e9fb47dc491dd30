"""Names of causes and factors: what makes two the same, and how a field lists several."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from maritime_sql.ingest.names import folded
from maritime_sql.ingest.values import MISSING

LIST_MARK = "\x1f"
"""Stands between the members of a value that was a list in the input."""

_UNKNOWN = (
    *("unknown", "unk", "not known", "undetermined", "not determined", "unspecified", "not specified", "?"),
    *("not reported", "not recorded", "not stated", "not given", "not available", "not applicable"),
    *("no information", "no info", "n.i.", "no data", "n.d.", "n.k.", "insufficient information"),
    *("to be determined", "tbd", "tbc", "pending", "under investigation", "not investigated"),
)
_NO_CAUSE = (
    *("none", "no", "nil", "false", "no cause", "none identified", "none found", "cause unknown"),
    *("unknown cause", "not at fault", "none; not at fault", "none; boat not at fault"),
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


_UNKNOWN_KEYS = frozenset(map(folded, (*MISSING, *_UNKNOWN))) - {"none"}
_NO_CAUSE_KEYS = _UNKNOWN_KEYS | frozenset(map(folded, _NO_CAUSE))


def is_unknown(value: str) -> bool:
    """
    >>> is_unknown("N/I"), is_unknown("None")
    (True, False)
    """
    return folded(tidy(value)) in _UNKNOWN_KEYS


def is_no_cause(name: str) -> bool:
    return not key_of(name) or folded(tidy(name)) in _NO_CAUSE_KEYS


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
    """Cuts fields into names. A known name that holds a separator stays whole."""

    def __init__(self, known: Collection[str]) -> None:
        self._known = set(map(key_of, known))
        joined = [name for name in (*known, *_NO_CAUSE) if any(mark in name for mark in _SEPARATORS)]
        patterns = (r"[\s_-]*".join(map(re.escape, key_of(name))) for name in sorted(joined, key=len)[::-1])
        self._whole = rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)"

    def split(self, field: str, separator: str | None) -> list[str]:
        """
        >>> Splitter(["bow, or stern"]).split("['Fog', 'Bow, or stern']", ",")
        ['Fog', 'Bow, or stern']
        """
        if separator is None or LIST_MARK in field:
            return field.split(LIST_MARK)
        field = field.strip("[]{}") if field[0] + field[-1] in ("[]", "{}") else field
        tokens = rf"(?P<cut>{re.escape(separator)})"
        cut = re.sub(f"(?i:{self._whole})|{tokens}", lambda met: LIST_MARK if met["cut"] else met[0], field)
        return [name.strip().strip("'\"") for name in cut.split(LIST_MARK)]

    def find_separator(self, fields: Iterable[str]) -> str | None:
        """Commas also occur within names, so they divide only where a part is known or recurs elsewhere."""
        texts = [field for field in fields if LIST_MARK not in field]
        for separator in _SEPARATORS:
            if any(separator in field and len(self.split(field, separator)) > 1 for field in texts):
                break
        else:
            return None
        if separator != "," or any(field.startswith("[") for field in texts):
            return separator
        lists = {frozenset(map(key_of, self.split(field, ","))) for field in texts}
        met = Counter(key for keys in lists for key in keys)
        parts = {key for keys in lists if len(keys) > 1 for key in keys}
        return "," if any(met[key] > 1 or key in self._known for key in parts) else None


def split_fields(
    occurrences: Mapping[str, int], separator: str | None, known: Collection[str], spelt_as: Collection[str]
) -> tuple[dict[str, list[str]], str | None]:
    """The names in each field, and the separator that was used. With None it is found in the fields.

    A name keeps its spelling in `spelt_as`, and otherwise gets its commonest one.
    """
    splitter = Splitter(known)
    if separator is None:
        separator = splitter.find_separator(occurrences)
    elif separator.lower() in ("none", ""):
        separator = None
    parts = {
        field: [name for name in splitter.split(field, separator) if not is_no_cause(name)]
        for field in occurrences
    }
    name_counts: Counter[str] = Counter()
    for field, names in parts.items():
        name_counts.update(dict.fromkeys(names, occurrences[field]))
    spelling = spellings(name_counts) | {key_of(name): name for name in spelt_as}
    return {field: [spelling[key_of(name)] for name in names] for field, names in parts.items()}, separator

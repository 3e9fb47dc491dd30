"""Sentences about what was read, made from its facts."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypedDict

from maritime_sql.errors import option_name
from maritime_sql.ingest.names import folded, listing
from maritime_sql.ingest.tally import Tally
from maritime_sql.units import counted

if TYPE_CHECKING:
    from maritime_sql.ingest.ais import AisFacts
    from maritime_sql.ingest.baskets import BasketFacts
    from maritime_sql.ingest.fields import ColumnFacts, UsedColumn

_LISTED_FILES = 8
_LISTED_COLUMNS = 20
_MARKS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces", "spaces": "spaces"}


class LoadFacts(TypedDict):
    """What `load ais` did with the positions that it read."""

    repeated: int
    """Those that an earlier file of the same call has too."""
    given: int
    stored: int | None
    """Before this load. None if it added to nothing."""
    added: int
    differing: int
    """Those whose ship and time were stored with other values."""
    is_update: bool
    first_added_ts: str | None
    reused_ids: int
    invalid_imos: int


def column_sentences(facts: "ColumnFacts") -> list[str]:
    """
    >>> used = [{"column": "Speed", "field": "sog", "unit": "km/h"}]
    >>> column_sentences({"used": used, "unused": ["ETA", "id"], "misfits": {"id": "it never repeats"}})
    ['Columns used: Speed as sog (km/h).', 'Columns not used: id (it never repeats), ETA.']
    """
    sentences = [f"Columns used: {', '.join(map(_used, facts['used']))}."] if facts["used"] else []
    misfits = [f"{name} ({cause})" for name, cause in facts["misfits"].items()]
    others = listing((name for name in facts["unused"] if name not in facts["misfits"]), _LISTED_COLUMNS)
    if facts["unused"]:
        sentences.append(f"Columns not used: {', '.join(filter(None, [*misfits, others]))}.")
    return sentences


def _used(used: "UsedColumn") -> str:
    column, field, unit = used["column"], used["field"], used["unit"]
    return (
        column
        + (f" as {field}" if field and folded(field) != folded(column) else "")
        + (f" ({unit})" if unit else "")
    )


def skipped_sentences(skipped: Mapping[str, str]) -> list[str]:
    if not skipped:
        return []
    shown = [f"{label} ({reason})" for label, reason in list(skipped.items())[:_LISTED_FILES]]
    more = f" and {len(skipped) - len(shown):,} more" if len(skipped) > len(shown) else ""
    return [f"Left out {', '.join(shown)}{more}."]


def ais_sentences(facts: "AisFacts") -> list[str]:
    sentences = [f"Recognised the {' and '.join(facts['layouts'])} layout."] if facts["layouts"] else []
    sentences += dict.fromkeys(
        sentence for columns in facts["columns"] for sentence in column_sentences(columns)
    )
    sentences += skipped_sentences(facts["skipped"])
    sentences.append(Tally(**facts["tally"]).sentence())
    if facts["nulled"]:
        nulled = ", ".join(counted(count, noun) for noun, count in facts["nulled"].items())
        sentences.append(f"Set to null, as not available or not readable: {nulled}.")
    if facts["first_ts"] and facts["last_ts"]:
        ships = "The positions run" if facts["ships"] is None else f"{counted(facts['ships'], 'ship')},"
        sentences.append(f"{ships} from {facts['first_ts'][:16]} to {facts['last_ts'][:16]} UTC.")
    return sentences


def load_sentences(facts: LoadFacts) -> list[str]:
    sentences = []
    if facts["repeated"]:
        sentences.append(
            f"Left out {counted(facts['repeated'], 'position')} that an earlier file of this load has too."
        )
    if facts["stored"] is not None:
        known = facts["given"] - facts["added"]
        rest = (
            f"; {known:,} {'took the place of stored ones' if facts['is_update'] else 'were there already'}"
        )
        sentences.append(
            f"Added {counted(facts['added'], 'position')} to the {facts['stored']:,} "
            f"stored{rest * bool(known)}."
        )
    differing = (
        f"For {counted(facts['differing'], 'row')}, the store had other values for the same ship and time"
    )
    if facts["differing"] and facts["is_update"]:
        sentences.append(f"{differing}, which are now corrected.")
    elif facts["differing"]:
        sentences.append(
            f"{differing}. Those were kept, and a row with another place was added beside them. "
            "If this input "
            f"corrects them, load it with {option_name('update', True)}, "
            f"or load everything again with {option_name('replace', True)}."
        )
    if facts["reused_ids"]:
        sentences.append(
            f"{counted(facts['reused_ids'], 'id')} had more than one identity; "
            "vessels lists each with its dates."
        )
    if facts["invalid_imos"]:
        sentences.append(
            f"{counted(facts['invalid_imos'], 'IMO number')} failed the check digit; "
            "see is_imo_valid in vessels."
        )
    return sentences


def basket_sentences(facts: "BasketFacts") -> list[str]:
    sentences = column_sentences(facts["columns"]) if facts["columns"] else []
    if facts["item_columns"]:
        sentences.insert(0, f"Each of {facts['item_columns']:,} columns of yes or no was read as one item.")
    if facts["delimiters"]:
        marks = " or ".join(_MARKS.get(mark, repr(mark)) for mark in facts["delimiters"])
        sentences.append(f"Items are divided by {marks}.")
    return sentences + skipped_sentences(facts["skipped"])

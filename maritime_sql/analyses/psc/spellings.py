"""Recognises ship types and flags in their usual spellings, and gives each one name."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from maritime_sql.analyses.psc.reference import reference_rows

_TYPE_FILLERS = frozenset(("ship", "vessel", "carrier", "craft", "type", "all", "of", "and"))
_FLAG_FILLERS = frozenset(("the", "of", "and", "flag"))
_ABBREVIATIONS = {"st": "saint", "is": "island", "isl": "island", "dem": "democratic", "rep": "republic"}
_COMPOUNDS = re.compile(r"\b(ro|multi)[\W_]+(ro|pax|purpose)\b")
_BRACKETS = re.compile(r"\(.*?\)")
# AIS decoders write "Cargo, hazardous category A" and "Tanker - no additional information".
_AIS_DETAILS = re.compile(r"(?i)\W*(hazard|no ?additional|reserved|all ships|: ?length).*")
_FIRST_AIS_TYPE = 20
_MOST_UNASSIGNED_AIS_TYPES = 0.05


class Meaning(NamedTuple):
    name: str
    code: str | None = None


def ship_types_of(counts: Mapping[str, int]) -> dict[str, Meaning]:
    """What each written type means, given how often it occurs. An unknown type keeps its own name.

    >>> [meaning.name for meaning in ship_types_of({"LNG Tanker": 1, "84": 1, "Dredger": 1}).values()]
    ['gas carrier', 'tanker', 'Dredger']
    """
    numbers = {text: number for text in counts if (number := _number(text))}
    # AIS gives no meaning to 1 to 19, so a column with many of those has a numbering of its own.
    unassigned = sum(counts[text] for text, number in numbers.items() if number < _FIRST_AIS_TYPE)
    has_ais_numbers = unassigned <= _MOST_UNASSIGNED_AIS_TYPES * sum(counts[text] for text in numbers)
    names = {
        text: _ais_name(numbers[text]) if has_ais_numbers and text in numbers else text for text in counts
    }
    own_names = _one_spelling({name: name.casefold() for name in names.values()})
    return {text: _ship_type(name) or Meaning(own_names[name]) for text, name in names.items()}


def flags_of(counts: Mapping[str, int]) -> dict[str, Meaning]:
    """What each written flag means. A flag that is written in several ways takes the plainest of them.

    >>> set(flags_of({"PA": 5, "PANAMA": 1, "Panama": 1}).values())
    {Meaning(name='Panama', code='PA')}
    """
    codes = {text: _country_code(text) for text in counts}
    names = _one_spelling({text: code or text.casefold() for text, code in codes.items()})
    return {text: Meaning(names[text], code) for text, code in codes.items()}


def ais_types() -> dict[str, str]:
    """The broad type, "tanker" or "cargo ship", under which AIS reports each of the paper's types."""
    return {name: ais_type for _, name, ais_type, _ in reference_rows("psc_ship_types") if ais_type}


def _one_spelling(keys: Mapping[str, str]) -> dict[str, str]:
    """For each text, the plainest of those with its key: a name before a code, then in normal case."""
    plainest: dict[str, str] = {}
    for text in sorted(
        keys, key=lambda text: (len(text) <= 3, text.isupper() or text.islower(), len(text), text)
    ):
        plainest.setdefault(keys[text], text)
    return {text: plainest[key] for text, key in keys.items()}


def _number(text: str) -> int | None:
    number = re.fullmatch(r"([0-9]{1,4})(?:\.0+)?", text)
    return int(number[1]) if number else None


def _ais_name(number: int) -> str:
    ranges = reference_rows("ais_ship_types")
    return next((name for first, last, name in ranges if int(first) <= number <= int(last)), str(number))


def _ship_type(text: str) -> Meaning | None:
    text = _AIS_DETAILS.sub("", str(_number(text) or text))
    # The Paris and Tokyo databases write "340 - Bulk carrier".
    readings = (text, _BRACKETS.sub("", text), re.sub(r"^\d{2,3}\W+", "", text))
    known = _known_ship_types()
    return next(filter(None, (known.get(_words(reading, _TYPE_FILLERS)) for reading in readings)), None)


@cache
def _known_ship_types() -> dict[frozenset[str], Meaning]:
    known = {_words(name, _TYPE_FILLERS): Meaning(name) for name in ais_types().values()}
    for code, name, _, others in reference_rows("psc_ship_types"):
        spellings = filter(None, [code, name, *others.split(";")])
        known |= {_words(spelling, _TYPE_FILLERS): Meaning(name, code) for spelling in spellings}
    return known


def _country_code(text: str) -> str | None:
    codes, names = _known_flags()
    readings = (text, _BRACKETS.sub("", text), re.sub(r"^[A-Z]{2,3} ?[-:] ?|(?i:\brep(ublic)?\b)", "", text))
    by_name = (names.get(_words(reading, _FLAG_FILLERS)) for reading in readings)
    return codes.get(text.upper().replace(".", "")) or next(filter(None, by_name), None)


@cache
def _known_flags() -> tuple[dict[str, str], dict[frozenset[str], str]]:
    """The two-letter ISO 3166 code for each code, and for the words of each name."""
    from iso3166 import countries

    codes = {code: country.alpha2 for country in countries for code in (country.alpha2, country.alpha3)}
    # A name's first part, as in "Iran, Islamic Republic of", yields to any whole name, such as "Congo".
    spellings = [(country.name.partition(",")[0], country.alpha2) for country in countries]
    spellings += [(country.name, country.alpha2) for country in countries]
    spellings += [(name, code) for code, others in reference_rows("psc_flags") for name in others.split(";")]
    return codes, {_words(name, _FLAG_FILLERS): code for name, code in spellings}


def _words(text: str, fillers: frozenset[str]) -> frozenset[str]:
    """The words that matter, without their order, case, accents or plural."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    plain = _COMPOUNDS.sub(r"\1\2", re.sub("['`\u2019]", "", plain.casefold()))
    words = (_ABBREVIATIONS.get(word, word) for word in re.findall(r"[^\W_]+", plain))
    return frozenset(word.removesuffix("s") or word for word in words) - fillers

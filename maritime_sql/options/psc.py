"""Options of `load psc` and the `psc` commands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.base import FilePath, inherited, option, within
from maritime_sql.options.engine import EngineOptions
from maritime_sql.options.mining import MiningOptions
from maritime_sql.options.reading import TimedReadingOptions
from maritime_sql.options.run import LoadOptions

# By default a set of codes must be in this many inspections, and in this share of them.
LEAST_CODE_COUNT, LEAST_CODE_SUPPORT = 30, 0.0005


def band_edges(text: str) -> list[int]:
    """
    >>> band_edges("500, 2000")
    [500, 2000]
    """
    parts = [part.strip() for part in text.split(",")]
    edges = [int(part) for part in parts if part.isdecimal() and len(part) < 10]
    if len(edges) < len(parts) or any(low >= high for low, high in pairwise([0, *edges])):
        raise ValueError(f"{text!r} is not a rising list of whole numbers above zero, such as 5,10,20")
    return edges


def threshold_pairs(texts: Sequence[str]) -> list[tuple[float, float]]:
    """
    >>> threshold_pairs(["0.2,0.5", "0.25, 0.6"])
    [(0.2, 0.5), (0.25, 0.6)]
    """
    pairs = []
    for text in texts:
        try:
            support, confidence = map(float, text.split(","))
        except ValueError:
            support = confidence = -1
        if not (0 <= support <= 1 and 0 <= confidence <= 1):
            raise ValueError(f"{text!r} is not a support and a confidence from 0 to 1, such as 0.2,0.5")
        pairs.append((support, confidence))
    return list(dict.fromkeys(pairs))


@dataclass(kw_only=True, eq=False, repr=False)
class PscOptions(TimedReadingOptions):
    codes: FilePath | None = option(None, "A table of deficiency codes and their names.", "FILE")
    codes_encoding: str = option("utf-8", "The encoding of the --codes file.", "NAME")
    ids: Literal["per-file", "shared"] | None = option(
        None,
        "Whether each file numbers its own inspections, or an id means the same in all. By default ids are "
        "shared, and a run stops if the files contradict that.",
    )
    detention_list: bool | None = option(
        None,
        "Whether the input lists detained ships only. By default, a file does if all of its inspections "
        "ended in detention.",
    )


@dataclass(kw_only=True, eq=False, repr=False)
class BandedOptions(PscOptions):
    age_bands: str = option("5,10,15,20,30", "Where age bands start, in years.", "N,N,...", band_edges)
    deadweight_bands: str = option(
        "5000,10000,20000,40000,60000,100000,200000",
        "Where deadweight bands start, in tonnes.",
        "N,N,...",
        band_edges,
    )
    tonnage_bands: str = option(
        "500,2000,5000,10000,20000,50000,100000", "Where gross tonnage bands start.", "N,N,...", band_edges
    )


@dataclass(kw_only=True, eq=False, repr=False)
class LoadPscOptions(PscOptions, LoadOptions):
    """Load port state control inspections and their deficiencies, adding to those already loaded.

    The input may have one row per deficiency, a list of codes in one column, or only the number of
    deficiencies. Inspections and deficiencies may be in separate files. The export of the Tokyo MOU, which
    has the ship's details only on the first row of each inspection, is read as it is.
    """

    EXAMPLE = "load psc inspections.csv deficiencies.csv --db psc.duckdb"


@dataclass(kw_only=True, eq=False, repr=False)
class ProfileOptions(BandedOptions):
    """Deficiency and detention rates by ship type, build decade, age, size, flag or any column."""

    EXAMPLE = "psc profile inspections.csv --by ship_type --by port"

    by: Sequence[str] = option(
        (), "Group by this column or band, in place of the usual ones. Can be repeated.", "COLUMN"
    )


@dataclass(kw_only=True, eq=False, repr=False)
class PscRulesOptions(MiningOptions, BandedOptions, EngineOptions):
    """Find deficiencies that go together, or that go with detention.

    For categories, the default thresholds are support 0.01, confidence 0.2 and lift 1.2. For codes, they are
    30 inspections (or 1 in 2,000, if that is more), confidence 0.1 and lift 1.5. --target takes a code, a
    category or `detained`.
    """

    EXAMPLE = "psc rules inspections.csv --level code --attribute ship_type --target detained"

    level: Literal["category", "code", "both"] = option(
        "category", "Find rules among two-digit categories, five-digit codes, or both."
    )
    paper: bool = option(
        False,
        "Use the PSC paper's algorithm and thresholds: a denominator that shrinks, support 0.2 (0.1 for "
        "codes) and confidence 0.5.",
    )
    thresholds: Sequence[str] = option(
        (), "A pair of thresholds to mine at. Can be repeated.", "SUPPORT,CONFIDENCE", threshold_pairs
    )
    by: str | None = option(None, "Find rules separately for each value of this column or band.", "COLUMN")
    stability: str | None = option(
        None,
        "Count each rule in every year, quarter, month or value of a column, and test for change.",
        "PERIOD",
    )
    attribute: Sequence[str] = option(
        (), "Let this column or band stand on the left of rules. Can be repeated.", "COLUMN"
    )
    min_confidence: float | None = inherited(MiningOptions, "min_confidence", 0.2)
    min_lift: float = inherited(MiningOptions, "min_lift", 1.2)

    @classmethod
    def implied(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        for name in ("min_support", "min_count", "min_confidence") if given.get("thresholds") else ():
            if given.get(name) is not None:
                raise OptionError(f"Give {option_name('thresholds')} or {option_name(name)}, not both.")
        targets = given.get("target") or ()
        targets = targets if isinstance(targets, list | tuple) else [targets]
        targets_code = any(str(target).isdecimal() and len(str(target)) > 2 for target in targets)
        level = given.get("level", "code" if targets_code else "category")
        if given.get("paper"):
            settings = {"denominator": "containing", "keep_redundant": True, "min_lift": 0.0}
            settings |= {"min_support": 0.2 if level == "category" else 0.1, "min_confidence": 0.5}
        elif level == "category":
            settings = {"min_support": 0.01}
        else:
            is_relative = given.get("thresholds") or given.get("denominator", "fixed") != "fixed"
            # Otherwise the count depends on the number of inspections.
            settings = {"min_support": 0.01} if is_relative else {}
            settings |= {"min_confidence": 0.1, "min_lift": 1.5}
        return {"level": level, **settings}

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.stability and not self.rules:
            raise OptionError(
                f"{option_name('stability')} is about rules. Leave out {option_name('rules', False)}."
            )


@dataclass(kw_only=True, eq=False, repr=False)
class SuggestOptions(BandedOptions):
    """Rank what to inspect next, from a ship's profile and the deficiencies found so far.

    FILE, or what `load psc` stored, is the history to learn from. Describe one ship with the options, or many
    with --ships. Whatever is left out is simply not used.
    """

    EXAMPLE = 'psc suggest history.csv --ship-type "bulk carrier" --age 25 --found "fire doors"'

    found: Sequence[str] = option(
        (), "A deficiency found: its code, category or name. Can be repeated.", "DEFICIENCY"
    )
    ship_type: str | None = option(
        None, "The ship's type: a name, a code of the PSC paper, or an AIS type.", "TYPE"
    )
    age: int | None = option(None, "The ship's age.", "YEARS", within(0, 200))
    tonnage: int | None = option(None, "The ship's gross tonnage.", "N", within(1))
    deadweight: int | None = option(None, "The ship's deadweight.", "TONNES", within(1))
    flag: str | None = option(None, "The ship's flag: a country's name or ISO code.", "FLAG")
    port: str | None = option(None, "Where the inspection takes place.", "NAME")
    ships: FilePath | None = option(
        None, "A file of ships to make suggestions for, laid out like a file of inspections.", "FILE"
    )
    level: Literal["code", "category"] = option("code", "What to suggest.")
    top: int = option(5, "How many suggestions a ship gets.", "N", within(1))
    ignore: Sequence[str] = option(
        (), "Leave out this part of the profile, such as port or flag. Can be repeated.", "COLUMN"
    )
    evaluate: bool = option(False, "Measure the suggestions on a held-out fifth of the inspections.")
    max_cases: int = option(10_000, "The most held-out inspections to measure on.", "N", within(1))
    seed: int = option(0, "Picks the hidden codes, and the held-out fifth where there are no dates.", "N")

    @property
    def stated(self) -> list[str]:
        """The parts of a ship's profile that the options give."""
        texts = {"ship_type": self.ship_type, "flag": self.flag, "port": self.port}
        amounts = {"age_band": self.age, "deadweight_band": self.deadweight, "tonnage_band": self.tonnage}
        return [name for name, value in (texts | amounts).items() if value is not None]

    @property
    def describes_a_ship(self) -> bool:
        return bool(self.found or self.stated)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.ships and self.describes_a_ship:
            raise OptionError(
                f"Describe one ship with options, or many with {option_name('ships')}, not both."
            )

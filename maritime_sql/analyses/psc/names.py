"""Names of codes, categories and ship types, and the items that users mean by them."""

import csv
import re
from functools import cache
from pathlib import Path

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step
from maritime_sql.errors import OptionError
from maritime_sql.units import counted

_REFERENCE = Path(__file__).resolve().parents[2] / "reference"
_MOST_CANDIDATES_SHOWN = 6


@cache
def reference_rows(name: str) -> list[list[str]]:
    with (_REFERENCE / f"psc_{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def make_ship_types(runner: Runner) -> None:
    """Make `ship_types`, the paper's 23, and `ship_type_spellings`."""
    codes, names, others = map(list, zip(*reference_rows("ship_types"), strict=True))
    runner.view("psc/ship_types", codes=codes, names=names, others=others)
    runner.view("psc/ship_type_spellings")


def resolve_item(runner: Runner, text: str, flag: str, level: str) -> str:
    """The code or category that a user means by a number, or by words of its name."""
    if number := re.fullmatch(r"\s*([0-9]{1,2}|[0-9]{5}|[1-9][0-9]{3})(?:\.0+)?\s*", text):
        return number[1].zfill(2 if len(number[1]) <= 2 else 5)
    wanted = _words(text)
    known = Step("psc/names", "SELECT item, name FROM item_names ORDER BY item")
    names: dict[str, str] = dict(runner.rows(known))
    matches = [item for item, name in names.items() if wanted and _words(name) == wanted]
    # "ISM" names both a category and a code.
    matches = [item for item in matches if (len(item) == 2) == (level == "category")] or matches
    matches = matches or [
        item
        for item, name in names.items()
        if wanted and all(any(word.startswith(start) for word in _words(name)) for start in wanted)
    ]
    if len(matches) == 1:
        return matches[0]
    if not matches:
        raise OptionError(
            f"{flag}: {text!r} is no five-digit code, two-digit category or known name. "
            "--codes FILE adds names."
        )
    shown = "; ".join(f"{item} {names[item]}" for item in matches[:_MOST_CANDIDATES_SHOWN])
    raise OptionError(f"{flag}: {text!r} fits {len(matches)} names, such as {shown}. Give the code.")


def naming_hint(runner: Runner, table: str) -> list[str]:
    """A sentence, if some codes in the table's column `item` have no name."""
    unnamed = f"SELECT count(DISTINCT item) FROM {table} ANTI JOIN item_names USING (item)"
    (count,) = runner.row(Step("psc/unnamed", f"{unnamed} WHERE regexp_matches(item, '^[0-9]{{5}}$')"))
    return [f"The input has no name for {counted(count, 'code')} here; --codes FILE adds names."] * (
        count > 0
    )


def _words(text: str) -> list[str]:
    return [word.removesuffix("s") or word for word in re.findall(r"\w+", text.lower())]

"""What to inspect next."""

from maritime_sql.reporting.charts import bars
from maritime_sql.reporting.parts import Chart, Column, Finding, Listing, Row, Section, View
from maritime_sql.reporting.sections.psc_rules import named
from maritime_sql.reporting.stored import Stored
from maritime_sql.results.record import Run
from maritime_sql.units import counted, listed

_TABLE = "psc.suggestions"
_PROFILE = {
    "ship_type": "type",
    "age": "age",
    "flag": "flag",
    "tonnage": "gross tonnage",
    "deadweight": "deadweight",
    "port": "port",
}
_COLUMNS = [
    Column("rank", "Rank", "count"),
    Column("check", "Check", "list"),
    Column("because", "Because of", "list"),
    Column("count", "Count", "count", "the past inspections with both."),
    Column("confidence", "Confidence", "percent", "how often it was found when that reason held."),
    Column("base_rate", "Base rate", "percent", "how often it was found in all past inspections."),
    Column(
        "lift",
        "Lift",
        "number",
        "the confidence divided by the base rate; 1 means that the reason tells nothing.",
    ),
]


def section(stored: Stored) -> Section | None:
    found = Section([Finding(stored.conclusion("psc suggest"))])
    if stored.has_rows(_TABLE):
        rows = stored.select(_TABLE, "ship, rank").records()
        run = stored.run("psc suggest")
        for number, row in enumerate(rows, 1):
            row["id"], row["for"] = number, _ship_in_words(run, row["ship"])
            row["check"] = [named(row["item"], row["name"])]
            row["because"] = [named(row["antecedent"], row["antecedent_name"])] if row["antecedent"] else None
        n_ships = len({row["ship"] for row in rows})
        caption = (
            f"For {rows[0]['for'] if n_ships == 1 else counted(n_ships, 'ship')}. The likeliest deficiency "
            "comes first."
        )
        columns = [Column("for", "For")] * (n_ships > 1) + _COLUMNS
        found.parts.append(
            Listing(
                "psc-suggestions", "What to inspect next", caption, columns, stored.from_rows(rows), _TABLE
            )
        )
        found.findings = [
            Finding(
                f"On {rows[0]['for']}, the first thing to check is {rows[0]['check'][0]}.",
                "psc-suggestions",
                1,
            )
        ]
        found.headline = (len(rows), "suggestions")
    if stored.has_rows("psc.evaluation"):
        rows = stored["psc.evaluation"].records()
        found.parts.append(_evaluation(rows, stored.run("psc suggest").parameters.get("top")))
        found.headline = found.headline or (rows[0]["cases"], "inspections held out")
    return found


def _ship_in_words(run: Run, ship: str) -> str:
    if words := run.facts.get("ships", {}).get(ship):
        return str(words)
    if run.parameters.get("ships"):
        return ship
    known = [
        f"{name} {run.parameters[key]}"
        for key, name in _PROFILE.items()
        if run.parameters.get(key) is not None
    ]
    known += [f"{listed(codes)} found" for codes in [run.parameters.get("found")] if codes]
    return f"a ship with {listed(known)}" if known else "any ship"


def _evaluation(rows: list[Row], own_top: int | None) -> Chart:
    views = []
    for top in sorted({row["top"] for row in rows}, key=lambda top: (top != own_top, top)):
        methods = [row for row in rows if row["top"] == top]
        spec = bars(methods, "method", "hit_rate", "Hits", ".1%", interval=("hit_rate_low", "hit_rate_high"))
        views.append(View(spec, f"Top {top}"))
    caption = (
        f"How often each method's list held a deficiency that was hidden from it, in {rows[0]['cases']:,} "
        "inspections that it had not learnt from, with 95% intervals."
    )
    return Chart("psc-evaluation", "How good the suggestions are", caption, views)

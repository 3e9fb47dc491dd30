"""The six port state control indicators, by each dimension."""

from collections import defaultdict

from maritime_sql.reporting.charts import BLUE, GREY, ORANGE, bars, paired_bars
from maritime_sql.reporting.parts import Column, Figure, Row, Spec, Table, View
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import only_top, percent, quoted, sentences
from maritime_sql.units import counted

_TABLE = "psc.profile"
_MOST_BARS = 15
_FEWEST_FOR_HEADLINE = 30

_COLUMNS = [
    Column("by", "By"),
    Column("value", "Group"),
    Column("inspections", "Inspections", "count"),
    Column("stp", "% of inspections", "number"),
    Column("def", "% of deficiencies", "number"),
    Column("det", "% of detentions", "number"),
    Column("ave_def", "Deficiencies per inspection", "number"),
    Column("ave_det", "Detention rate", "percent"),
    Column("def_per_det", "Deficiencies per detention", "number"),
]


class Profile:
    def __init__(self, stored: Stored) -> None:
        self._top = stored.options.top
        self._rows = stored.top(_TABLE, "position", stored.count(_TABLE))
        self._by: dict[str, list[Row]] = defaultdict(list)
        for row in self._rows:
            row["by"] = row["dimension"].replace("_", " ")
            self._by[row["by"]].append(row)
        (self.total,) = self._by.pop("all")
        self._tells_detention = self.total["ave_det"] is not None and 0 < self.total["ave_det"] < 1

    def notes(self) -> list[str]:
        if self.total["ave_det"] == 1:
            return ["The data holds only detentions. Its figures describe detained ships, not all ships."]
        return []

    def finding(self) -> str:
        total = self.total
        detained = f", and {percent(total['ave_det'])} ended in detention" if self._tells_detention else ""
        rate = "ave_det" if self._tells_detention else "ave_def"
        groups = [
            row
            for row in self._rows
            if row["inspections"] >= _FEWEST_FOR_HEADLINE
            and row["value"] != "unknown"
            and (row[f"{rate}_low"] or 0) > total[rate]
        ]
        stands_out = ""
        if worst := max(groups, key=lambda row: row[f"{rate}_low"], default=None):
            figure = (
                f"{percent(worst[rate])} detained" if self._tells_detention else f"{worst[rate]:.1f} each"
            )
            stands_out = (
                f"The {worst['by']} {quoted(worst['value'])} stands out, with {figure} in "
                f"{worst['inspections']:,} inspections."
            )
        whose = " of detained ships" if total["ave_det"] == 1 else ""
        found = f"{counted(total['inspections'], 'inspection')}{whose} found {total['ave_def']:.1f}"
        return sentences(f"{found} deficiencies on average{detained}.", stands_out)

    def parts(self) -> list[Figure | Table]:
        whiskers = "With 95% intervals. The dashed line is the figure for all inspections."
        figures = [
            Figure("psc-deficiencies", "Deficiencies per inspection", whiskers, [], True),
            Figure("psc-detentions", "Detention rate", whiskers, [], True),
            Figure("psc-shares", "Shares of the whole", "A group stands out where its bars differ.", []),
        ]
        for by, rows in self._by.items():
            largest = sorted(rows, key=lambda row: -row["inspections"])[:_MOST_BARS]
            shown = sorted(largest, key=lambda row: row["position"])
            label, note = f"By {by}", only_top(len(shown), len(rows), "groups", "inspections", _TABLE)
            figures[0].views.append(View(self._rate(shown, "ave_def", "Deficiencies", ".1f"), label, note))
            if self._tells_detention:
                figures[1].views.append(View(self._rate(shown, "ave_det", "Detained", ".1%"), label, note))
            figures[2].views.append(View(self._shares(shown), label, note))
        listed = self._rows[: self._top]
        caption = only_top(len(listed), len(self._rows), "groups", "dimension", _TABLE)
        table = Table("psc-indicators", "The six indicators", _COLUMNS, listed, caption)
        return [*(figure for figure in figures if figure.views), table]

    def _rate(self, rows: list[Row], rate: str, title: str, number_format: str) -> Spec:
        low, high = f"{rate}_low", f"{rate}_high"
        # A single inspection has no interval.
        points = [
            {"value": row["value"]}
            | {key: row[rate] if row[key] is None else row[key] for key in (rate, low, high)}
            for row in rows
        ]
        return bars(
            points, "value", rate, title, number_format, interval=(low, high), reference=self.total[rate]
        )

    def _shares(self, rows: list[Row]) -> Spec:
        series = {"stp": ("Inspections", GREY), "def": ("Deficiencies", BLUE)}
        series |= {"det": ("Detentions", ORANGE)} if self._tells_detention else {}
        shares = [{"value": row["value"]} | {key: (row[key] or 0) / 100 for key in series} for row in rows]
        return paired_bars(shares, "value", series, "Share of all")

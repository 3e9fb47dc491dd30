"""How the groups change with each parameter."""

from typing import NamedTuple

from maritime_sql.reporting.charts import BLUE, ORANGE, amount, chart, coloured, layer, tips
from maritime_sql.reporting.parts import Chart, Row, View, slug
from maritime_sql.reporting.stored import Stored
from maritime_sql.units import NAUTICAL_MILE_M, duration_s, length_m, listed

KINDS = {"clique": "Flock", "connected": "Convoy"}
KIND_COLOURS = {"Flock": BLUE, "Convoy": ORANGE}


class Quantity(NamedTuple):
    column: str
    name: str
    unit: str = ""
    divisor: float = 1

    @property
    def title(self) -> str:
        return f"{self.name}, {self.unit}" if self.unit else self.name


_PARAMETERS = [
    Quantity("min_size", "Minimum size", "ships"),
    Quantity("min_duration_s", "Minimum duration", "min", 60),
    Quantity("link_distance_m", "Link distance", "nmi", NAUTICAL_MILE_M),
]
_MEASURES = [
    Quantity("n_groups", "Groups"),
    Quantity("mean_size", "Mean size", "ships"),
    Quantity("mean_duration_s", "Mean duration", "min", 60),
    Quantity("mean_distance_m", "Mean distance sailed", "nmi", NAUTICAL_MILE_M),
]


def sweep_figures(stored: Stored) -> list[Chart]:
    """One parameter varies at a time, and the others stay as near the run's own values as the sweep went."""
    rows = stored["clusters.sweep"].records() if stored.has("clusters.sweep") else []
    if not rows:
        return []
    run = stored.run("clusters").parameters
    own = (
        run.get("min_size", 0),
        duration_s(run.get("min_duration", "0")),
        length_m(run.get("distance", "0")),
    )
    held = {each: _nearest(rows, each.column, value) for each, value in zip(_PARAMETERS, own, strict=True)}
    figures = []
    for varied in _PARAMETERS:
        others = {each: value for each, value in held.items() if each != varied}
        along = [row for row in rows if all(row[each.column] == value for each, value in others.items())]
        if len({row[varied.column] for row in along}) > 1:
            fixed = [
                f"{each.name.lower()} {value / each.divisor:.4g} {each.unit}"
                for each, value in others.items()
            ]
            views = [_view(along, varied, measure, listed(fixed)) for measure in _MEASURES]
            name = f"sweep-{varied.name.split()[-1]}"
            figures.append(
                Chart(
                    name,
                    f"How the groups change with the {varied.name.lower()}",
                    "The other parameters are held fixed.",
                    views,
                    True,
                )
            )
    return figures


def _nearest(rows: list[Row], column: str, value: float) -> float:
    return float(min(sorted(row[column] for row in rows), key=lambda swept: abs(swept - value)))


def _view(rows: list[Row], varied: Quantity, measure: Quantity, fixed: str) -> View:
    points = [
        {
            "kind": KINDS[row["kind"]],
            "x": row[varied.column] / varied.divisor,
            "y": row[measure.column] / measure.divisor,
        }
        for row in rows
        if row[measure.column] is not None
    ]
    swept = sorted({row[varied.column] / varied.divisor for row in rows})
    line = layer(
        "line",
        {"point": True},
        x=amount(
            "x",
            varied.title,
            scale={"domain": [swept[0], swept[-1]], "nice": False, "padding": 12},
            axis={"values": swept, "format": ".3~r"},
        ),
        y=amount("y", measure.title, axis={"tickCount": 5}),
        color=coloured("kind", KIND_COLOURS),
        tooltip=tips(("kind", "Kind"), ("x", varied.title, ".3~r"), ("y", measure.title, ",.2~f")),
    )
    return View(chart(points, line, height=180), f"{measure.name}, with {fixed}", name=slug(measure.name))

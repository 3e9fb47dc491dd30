"""Figures 2 to 5 of the co-occurrence paper: its layers of time, and the curves behind its thresholds."""

import numpy as np

from maritime_sql.engine.tables import Table
from maritime_sql.reporting.charts import (
    BLUE,
    GREY,
    MUTED,
    amount,
    chart,
    dashed_line,
    layer,
    tips,
    whole_numbers,
)
from maritime_sql.reporting.maps.frame import Frame
from maritime_sql.reporting.parts import Chart, Row, Spec, View
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import moment

_POINTS = 150
_MOST_DOTS = 2500
_SLANT, _DEPTH = 0.35, 0.22
"""In the oblique view, going north moves a place this far right and up, as a share of a layer's width."""


def paper_figures(stored: Stored) -> list[Chart]:
    makers = {
        "cooccur.instances": _layers,
        "cooccur.ship_supports": _single_support,
        "cooccur.candidate_confidences": _confidence,
        "cooccur.candidate_supports": _candidates,
    }
    figures = [make(stored) for table, make in makers.items() if stored.has_rows(table)]
    return [figure for figure in figures if figure.views]


def _layers(stored: Stored) -> Chart:
    rows = stored.runner.output(
        "report/meetings", "layers", instances=stored["cooccur.instances"], most=_MOST_DOTS
    ).records()
    rows.sort(key=lambda row: row["slot_ts"])
    lon, lat = ([row[axis] for row in rows] for axis in ("lon", "lat"))
    frame = Frame.around(lon, lat)
    east, north = (frame.project(lon, lat) / [frame.width, -frame.height] + 0.5).T
    first, last = rows[0]["slot_ts"], rows[-1]["slot_ts"]
    heights = np.array([(row["slot_ts"] - first).total_seconds() for row in rows]) / max(
        (last - first).total_seconds(), 1
    )
    dots = [
        {"x": round(x, 3), "y": round(y, 3), "time": round(height, 3)}
        for x, y, height in np.column_stack(
            [east + _SLANT * north, heights + _DEPTH * north, heights]
        ).tolist()
    ]
    corners = [(0, 0), (1, 0), (1 + _SLANT, _DEPTH), (_SLANT, _DEPTH), (0, 0)]
    outlines = [
        {"x": x, "y": y + level, "level": level, "order": at}
        for level in (0, 1)
        for at, (x, y) in enumerate(corners)
    ]
    labels: list[Row] = [
        {"x": 0, "y": level, "text": moment(time)} for level, time in enumerate((first, last))
    ]
    axes = {"x": amount("x", axis=None), "y": amount("y", axis=None, scale={"nice": False})}
    colour = amount("time", scale={"scheme": "viridis"}, legend=None)
    spec = chart(
        dots,
        layer(
            "line",
            {"color": GREY, "strokeWidth": 1},
            detail={"field": "level"},
            order={"field": "order"},
            **axes,
        )
        | {"data": {"values": outlines}},
        layer("circle", {"size": 9, "opacity": 0.7, "aria": False}, color=colour, **axes),
        layer("text", {"align": "left", "dy": 9, "color": MUTED}, text={"field": "text"}, **axes)
        | {"data": {"values": labels}},
    )
    caption = (
        "Each period is one layer of the map, with east to the right, and time runs upwards. The dots are a "
        "sample of the squares in which sets met."
    )
    return Chart("cooccur-layers", "Meetings in space and time", caption, [View(spec)], True)


def _falling(stored: Stored, table: Table, value: str, weight: str) -> list[Row]:
    ranked = stored.select(table, value=value, weight=weight)
    return stored.summary("falling_curve", ranked=ranked, points=_POINTS).records()


def _curve(points: list[Row], cases: str, title: str, lines: list[float]) -> Spec:
    rows = [{"rank": point["rank"], "value": point["value"]} for point in ({**points[0], "rank": 0}, *points)]
    curve = layer(
        "line",
        {"color": BLUE, "interpolate": "step-before"},
        x=amount("rank", f"{cases}, from the highest down", axis=whole_numbers()),
        y=amount("value", title, axis={"format": ".2~p", "tickCount": 5}),
        tooltip=tips(("rank", "Rank", ",d"), ("value", title, ".3~p")),
    )
    return chart(rows, curve, *(dashed_line("y", value) for value in lines))


def _single_support(stored: Stored) -> Chart:
    points = _falling(stored, stored["cooccur.ship_supports"], "support", "1")
    spec = _curve(points, "Ships", "Support", [points[0]["mean"], 2 * points[0]["mean"]])
    caption = (
        "A ship's support is the share of all instances that hold it. The dashed lines are the "
        "mean and twice the mean, which the co-occurrence paper takes as its threshold."
    )
    return Chart("cooccur-single-support", "Support of single ships", caption, [View(spec)], True)


def _confidence(stored: Stored) -> Chart:
    table = stored["cooccur.candidate_confidences"]
    (size,) = stored.query("SELECT max(size) FROM {confidences}", confidences=table).row()
    points = _falling(stored, stored.select(table, "", f"size = {size:d}"), "confidence", "rules")
    spec = _curve(points, "Possible rules", "Confidence", [points[0]["mean"]])
    caption = (
        "Confidence is how often a rule's right side holds when its left side does. The dashed line is the "
        "mean, "
        "which the co-occurrence paper takes as its threshold."
    )
    return Chart(
        "cooccur-confidence", f"Confidence of the possible rules of {size} ships", caption, [View(spec)], True
    )


def _candidates(stored: Stored) -> Chart:
    table, run = stored["cooccur.candidate_supports"], stored.run("cooccur")
    sql = (
        "SELECT level, max(support / nullif(count, 0)) FROM {supports} WHERE level > 1 GROUP BY level "
        "ORDER BY level"
    )
    views = []
    for level, support_of_one in stored.query(sql, supports=table).rows():
        points = _falling(stored, stored.select(table, "", f"level = {level:d}"), "support", "candidates")
        least = run.facts.get("min_support") or (run.facts.get("min_count") or 0) * (support_of_one or 0)
        views.append(
            View(
                _curve(points, "Candidate sets", "Support", [least]),
                f"Sets of {level} ships",
                name=f"size-{level}",
            )
        )
    caption = "Every set that the search counted, frequent or not. The dashed line is the threshold."
    return Chart("cooccur-candidates", "Support of the candidates", caption, views, True)

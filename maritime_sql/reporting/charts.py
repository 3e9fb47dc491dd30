"""The look of every chart, and shorthand for Vega-Lite."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from maritime_sql.reporting.parts import ASSETS, Row, Spec

VEGA_LITE_VERSION = "6.4"

BLUE, ORANGE, RED, GREY, INK, MUTED = "#1f6aa5", "#e0781f", "#d62839", "#a9b4c0", "#17283a", "#55657a"
PALETTE = [
    BLUE,
    ORANGE,
    "#1b9477",
    "#8a5bb8",
    "#c9a100",
    "#4db1dd",
    "#8c5a3c",
    "#d672a8",
    "#6d8b1f",
    "#5c6773",
]

THEME = {
    "font": "Helvetica, Arial, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "title": {"anchor": "start", "color": INK, "fontSize": 16, "subtitleColor": MUTED, "offset": 12},
    "axis": {
        "labelColor": MUTED,
        "labelFontSize": 11.5,
        "titleColor": MUTED,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titlePadding": 8,
        "gridColor": "#e9edf2",
        "domainColor": "#c5cdd7",
        "tickColor": "#c5cdd7",
    },
    "axisBand": {"ticks": False, "labelPadding": 6, "labelLimit": 200, "labelColor": INK},
    "legend": {
        "orient": "bottom",
        "offset": 10,
        "labelColor": INK,
        "labelFontSize": 11.5,
        "titleColor": MUTED,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "gradientThickness": 10,
    },
    "range": {"category": PALETTE},
}

_BAR_PX = 24


def chart(rows: Sequence[Row], *layers: Spec, height: int = 260, **shared: Any) -> Spec:
    """Layers over the same rows; keywords are the channels that they share."""
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "data": {"values": rows},
        "height": height,
        "autosize": {"type": "fit-x", "contains": "padding"},
        "encoding": shared,
        "layer": layers,
    }


def vega_chart(name: str, **data: Sequence[Row]) -> Spec:
    """The Vega chart in `assets/<name>.json`, with rows for its named data sets."""
    spec: Spec = json.loads((ASSETS / f"{name}.json").read_text(encoding="utf-8"))
    for each in spec["data"]:
        if each["name"] in data:
            each["values"] = data[each["name"]]
    return spec


def layer(mark: str, style: Mapping[str, Any] | None = None, **channels: Any) -> Spec:
    return {"mark": {"type": mark, **(style or {})}, "encoding": channels}


def amount(field: str, title: str | None = None, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **more}


def category(field: str, title: str | None = None, **more: Any) -> Spec:
    """In the order of the rows."""
    return {"field": field, "type": "nominal", "title": title, "sort": None, **more}


def utc_time(field: str) -> Spec:
    ticks = {"year": "%Y", "month": "%b %Y", "week": "%-d %b", "date": "%-d %b", "hours": "%H:%M"}
    ticks |= {"quarter": "%b %Y", "minutes": "%H:%M"}
    axis = {"format": ticks, "tickCount": {"expr": "ceil(width / 110)"}}
    return {
        "field": field,
        "type": "temporal",
        "title": "Time (UTC)",
        "scale": {"type": "utc", "padding": 8},
        "axis": axis,
    }


def whole_numbers() -> Spec:
    return {"format": ",d", "tickCount": 4, "labelExpr": "datum.value % 1 ? '' : datum.label"}


def coloured(field: str, colours: Mapping[str, str]) -> Spec:
    return category(field, scale={"domain": list(colours), "range": list(colours.values())})


def tips(*fields: tuple[str, str] | tuple[str, str, str]) -> list[Spec]:
    """A tooltip from (field, title) and (field, title, number format)."""
    return [
        amount(each[0], each[1], format=each[2]) if len(each) == 3 else {"field": each[0], "title": each[1]}
        for each in fields
    ]


def bars(
    rows: Sequence[Row],
    label: str,
    value: str,
    title: str,
    number_format: str = ",d",
    *,
    interval: tuple[str, str] | None = None,
    reference: float | None = None,
) -> Spec:
    """A bar a row, with its figure, a whisker for its interval and a dashed line to compare with."""
    axis = (
        whole_numbers() if number_format == ",d" else {"format": number_format[:-1] + "~" + number_format[-1]}
    )
    x = amount(value, title, axis=axis | {"tickCount": 4})
    y = category(label)
    end = interval[1] if interval else value
    tooltip = tips((label, "Name"), (value, title, number_format))
    layers = [layer("bar", {"color": "#7fb0d6" if interval else BLUE}, x=x, y=y, tooltip=tooltip)]
    if interval:
        layers.append(layer("rule", {"color": INK}, x=amount(interval[0], title), x2={"field": end}, y=y))
    if reference is not None:
        layers.append(dashed_line("x", reference))
    figures = amount(value, format=number_format)
    layers.append(
        layer("text", {"align": "left", "dx": 4, "color": INK}, x=amount(end, title), y=y, text=figures)
    )
    return chart(rows, *layers, height=max(len(rows), 3) * _BAR_PX)


def paired_bars(rows: Sequence[Row], label: str, series: Mapping[str, tuple[str, str]], title: str) -> Spec:
    """Shares side by side. `series` gives each field's name and colour."""
    long = [
        {"label": row[label], "series": name, "share": row[field]}
        for row in rows
        for field, (name, _) in series.items()
    ]
    bar = layer(
        "bar",
        x=amount("share", title, axis={"format": "~%", "tickCount": 4}),
        y=category("label"),
        yOffset=category("series"),
        color=coloured("series", dict(series.values())),
        tooltip=tips(("label", "Name"), ("series", "Series"), ("share", title, ".1%")),
    )
    return chart(long, bar, height=max(len(rows), 3) * (8 + 9 * len(series)))


def dashed_line(channel: str, value: float) -> Spec:
    style = {"color": "#c8372d", "strokeDash": [5, 4], "strokeWidth": 1.3}
    return layer("rule", style, **{channel: {"datum": value, "type": "quantitative"}}) | {
        "data": {"values": [{}]}
    }


def timeline(rows: Sequence[Row], y: Spec, colours: Mapping[str, str]) -> Spec:
    """A bar from each row's `start_ts` to its `end_ts`. A click follows the row's `link`."""
    is_selected = "datum.link == selected"
    # A flock is often a convoy too, so each series has its own side of the line.
    beside = {"expr": f"datum.series == {json.dumps(next(iter(colours)))} ? -2.5 : 2.5"}
    style = {"strokeCap": "round", "cursor": "pointer", "yOffset": beside}
    style |= {
        "strokeWidth": {"expr": f"{is_selected} ? 13 : 6"},
        "opacity": {"expr": f"{is_selected} ? 1 : 0.6"},
    }
    times = {"x": utc_time("start_ts"), "x2": {"field": "end_ts"}}
    spans = layer("rule", style, **times, y=y, color=coloured("series", colours), tooltip={"field": "label"})
    return chart(rows, spans, height=200) | {"params": [{"name": "selected", "value": ""}]}

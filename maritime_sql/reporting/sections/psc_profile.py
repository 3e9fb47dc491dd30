"""The port state control indicators, by each dimension, and the inspections themselves."""

from collections import defaultdict

from maritime_sql.reporting.charts import BLUE, GREY, ORANGE, bars, paired_bars
from maritime_sql.reporting.parts import Chart, Column, Finding, Listing, Part, Row, Section, Spec, View, slug
from maritime_sql.reporting.sections.columns import ID, SHIP
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import only_top, percent, quoted
from maritime_sql.units import counted

_TABLE = "psc.profile"
_MOST_BARS = 30
_FEWEST_FOR_HEADLINE = 30
_RATIO = (
    "all deficiencies divided by the detentions, as in the DQCPEA paper. It is not what a detained ship had."
)

_COLUMNS = [
    Column("dimension", "By", spell=lambda dimension: dimension.replace("_", " ")),
    Column("value", "Group"),
    Column("inspections", "Inspections", "count"),
    Column("stp", "Share of inspections", "percent", unit=100),
    Column("def", "Share of deficiencies", "percent", unit=100),
    Column("det", "Share of detentions", "percent", unit=100),
    Column("ave_def", "Deficiencies per inspection", "number"),
    Column("ave_det", "Detention rate", "percent"),
    Column("ave_def_detained", "Deficiencies of a detained ship", "number"),
    Column("def_per_det", "Deficiencies to detentions", "number", _RATIO),
]
_INSPECTION_COLUMNS = [
    ID,
    SHIP,
    Column("start_ts", "Date", "date"),
    Column("port", "Port", brief="at {}"),
    Column("ship_type", "Type"),
    Column("flag", "Flag"),
    Column("n_deficiencies", "Deficiencies", "count", brief="deficiencies: {}"),
    Column("detained", "Detained", "flag", brief="detained: {}"),
    Column("codes", "Codes", "list"),
]


def inspections(stored: Stored) -> Section | None:
    if not stored.inspections or not stored.inspections.inspected.count():
        return None
    day = "CAST(inspection_date AS TIMESTAMP)"
    order = "is_in_ais DESC, inspection_date DESC, id"
    rows = stored.select(
        stored.inspections.inspected,
        order,
        id="inspection_id",
        start_ts=day,
        end_ts=f"{day} + INTERVAL 1 DAY",
    )
    caption = (
        "The inspections that name their ship, the latest first. Those of ships in the AIS data come "
        "before the rest."
    )
    listing = Listing(
        "inspection",
        "Inspections",
        caption,
        _INSPECTION_COLUMNS,
        rows,
        "psc.inspections",
        noun="Inspection",
        shows="record",
    )
    return Section([], [listing])


def section(stored: Stored) -> Section | None:
    if not stored.has_rows(_TABLE):
        return None
    table = stored.select(_TABLE, "position", id="position")
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in table.records():
        groups[f"By {row['dimension'].replace('_', ' ')}"].append(row)
    (total,) = groups.pop("By all")
    is_detention_list = "detained_only" in stored.run("psc profile").caveats
    has_rate = not is_detention_list and total["ave_det"] is not None and 0 < total["ave_det"] < 1
    columns = [each for each in _COLUMNS if has_rate or each.key not in ("det", "ave_det", "def_per_det")]
    parts: list[Part] = [*_charts(groups, total, has_rate), *_codes(stored)]
    parts.append(Listing("psc-indicators", "Indicators of each group", "", columns, table, _TABLE))
    whose = " of detained ships" if is_detention_list or total["ave_det"] == 1 else ""
    among = " of the full inspections" if "mixed_detention_list" in stored.run("psc profile").caveats else ""
    found = "" if total["ave_def"] is None else f", with {total['ave_def']:.1f} deficiencies on average"
    detained = f", and {percent(total['ave_det'])}{among} ended in detention" if has_rate else ""
    overall = Finding(
        f"The data has {counted(total['inspections'], 'inspection')}{whose}{found}{detained}.",
        "psc-indicators",
        total["id"],
    )
    return Section(
        [overall, *_standing_out(groups, total, has_rate)], parts, (total["inspections"], "inspections")
    )


def _standing_out(groups: dict[str, list[Row]], total: Row, has_rate: bool) -> list[Finding]:
    """The group whose rate is most surely above that of all inspections."""
    rate = "ave_det" if has_rate else "ave_def"
    above = [
        (row[f"{rate}_low"], label, row)
        for label, rows in groups.items()
        for row in rows
        if row["inspections"] >= _FEWEST_FOR_HEADLINE
        and row["value"] != "unknown"
        and row["dimension"] != "source"
        and (row[f"{rate}_low"] or 0) > (total[rate] or 0)
    ]
    if not above:
        return []
    _, label, row = max(above, key=lambda each: each[0])
    figure = f"{percent(row[rate])} detained" if has_rate else f"{row[rate]:.1f} deficiencies each"
    text = (
        f"{label}, the group {quoted(row['value'])} stands out, with {figure} in {row['inspections']:,} "
        "inspections."
    )
    return [Finding(text, "psc-detentions" if has_rate else "psc-deficiencies", slug(label))]


def _charts(groups: dict[str, list[Row]], total: Row, has_rate: bool) -> list[Chart]:
    whiskers = "The whiskers are 95% intervals. The dashed line is the figure for all inspections."
    deficiencies = Chart("psc-deficiencies", "Deficiencies per inspection", whiskers, [], True)
    detentions = Chart("psc-detentions", "Detention rate", whiskers, [], True)
    shares = Chart("psc-shares", "Shares of the whole", "A group stands out where its bars differ.", [], True)
    ratios = Chart("psc-per-detention", "Ratio of deficiencies to detentions", f"This is {_RATIO}", [], True)
    for label, rows in groups.items():
        shown = sorted(
            sorted(rows, key=lambda row: -row["inspections"])[:_MOST_BARS], key=lambda row: row["position"]
        )
        note = only_top(len(shown), len(rows), "groups", _TABLE)
        shares.views.append(View(_shares(shown, has_rate), label, note))
        if total["ave_def"] is not None:
            deficiencies.views.append(
                View(_rate(shown, total, "ave_def", "Deficiencies", ".1f"), label, note)
            )
        if has_rate:
            detentions.views.append(View(_rate(shown, total, "ave_det", "Detained", ".1%"), label, note))
            points = [
                {key: row[key] for key in ("value", "def_per_det")}
                for row in shown
                if row["def_per_det"] is not None
            ]
            spec = bars(
                points,
                "value",
                "def_per_det",
                "All deficiencies divided by detentions",
                ".0f",
                reference=total["def_per_det"],
            )
            ratios.views.append(View(spec, label, note))
    return [chart for chart in (deficiencies, detentions, shares, ratios) if chart.views]


def _rate(rows: list[Row], total: Row, rate: str, title: str, number_format: str) -> Spec:
    low, high = f"{rate}_low", f"{rate}_high"
    # A single inspection has no interval.
    points = [
        {"value": row["value"]}
        | {key: row[rate] if row[key] is None else row[key] for key in (rate, low, high)}
        for row in rows
        if row[rate] is not None
    ]
    return bars(points, "value", rate, title, number_format, interval=(low, high), reference=total[rate])


def _shares(rows: list[Row], has_rate: bool) -> Spec:
    series = {"stp": ("Inspections", GREY), "def": ("Deficiencies", BLUE)}
    series |= {"det": ("Detentions", ORANGE)} if has_rate else {}
    shares = [{"value": row["value"]} | {key: (row[key] or 0) / 100 for key in series} for row in rows]
    return paired_bars(shares, "value", series, "Share of all")


def _codes(stored: Stored) -> list[Chart]:
    """Table 4 of the DQCPEA paper."""
    if not stored.has_rows("psc.category_profile"):
        return []
    rows = stored.select("psc.category_profile", "category", label="concat_ws(' ', category, name)").records()
    measures = {"codes": "Different codes found", "deficiencies": "Deficiencies found"}
    views = [View(bars(rows, "label", key, title), title) for key, title in measures.items()]
    caption = "A deficiency has a five-digit code, whose first two digits are its category."
    return [Chart("psc-codes", "Categories of deficiencies", caption, views)]

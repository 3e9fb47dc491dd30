"""`demo`: every analysis on the shipped sample, ending in a report."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import maritime_sql
from maritime_sql.options.base import FilePath
from maritime_sql.options.demo import DemoOptions
from maritime_sql.samples import NEW_YORK_AIS, SYNTHETIC_ACCIDENTS, SYNTHETIC_INSPECTIONS

if TYPE_CHECKING:
    from maritime_sql.reporting import Report
    from maritime_sql.results.result import Result

# A command without a file reads what was loaded.
# All of the harbour is near some port, so `encounters` is told of none, and finds boats tied up together.
_RUNS: list[tuple[str, FilePath | None, dict[str, Any]]] = [
    ("load ais", NEW_YORK_AIS, {}),
    ("cooccur", None, {}),
    ("trips", None, {}),
    ("clusters", None, {"sweep_size": "3,5,8", "sweep_duration": "15min,30min,1h"}),
    ("encounters", None, {"ports": "none", "distance": "100m"}),
    ("events", None, {}),
    ("load psc", SYNTHETIC_INSPECTIONS, {}),
    ("psc profile", None, {}),
    ("psc rules", None, {"level": "code", "stability": "year"}),
    (
        "psc suggest",
        None,
        {"ship_type": "bulk carrier", "age": 25, "found": "07105", "evaluate": True},
    ),
    ("accidents", SYNTHETIC_ACCIDENTS, {}),
]


def demo(
    *,
    out: FilePath = DemoOptions.out,
    db: FilePath | None = None,
    on_result: "Callable[[str, Result], object] | None" = None,
) -> "Report":
    """Write every analysis of the sample, and `report.html`, to `out`.

    The AIS data is a real week in New York Harbor; the inspections and accidents are synthetic. `on_result`
    is given a title and the result of each command.
    """
    for command, sample, options in _RUNS:
        with getattr(maritime_sql, command.replace(" ", "_"))(sample, out=out, db=db, **options) as result:
            if on_result:
                data = "synthetic data" if "synthetic" in result.run.caveats else "real AIS, New York Harbor"
                on_result(f"{command} ({data})", result)
    return maritime_sql.report(out=out)

"""Options of `demo`."""

from dataclasses import dataclass

from maritime_sql.options.base import FilePath, Options, option


@dataclass(kw_only=True, eq=False, repr=False)
class DemoOptions(Options):
    """Run every analysis on the shipped sample, and write a report.

    The AIS is a real week in New York Harbor. The inspections and accidents are synthetic.
    """

    EXAMPLE = "demo --out demo-output"

    out: FilePath = option("demo-output", "Write the tables and report.html here.", "DIR")
    db: FilePath | None = option(None, "Also store the tables in this DuckDB file.", "FILE")

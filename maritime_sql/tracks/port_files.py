"""A user's own list of ports."""

from dataclasses import replace

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError
from maritime_sql.ingest.tables import read_table
from maritime_sql.options.reading import ReadingOptions

_NAMES = ("main port name", "port name", "name", "harbour", "harbor", "label", "libelle_po", "anchorage")
_COUNTRIES = ("country code", "country name", "iso3")
_LONGITUDES = ("longitude", "long", "lng", "x", "xcoord")
_LATITUDES = ("latitude", "y", "ycoord")


def read_ports(runner: DuckRunner, source: object, options: ReadingOptions) -> tuple[int, int]:
    """Make `listed_ports(port, country, lon, lat)` and `port_rejects`, and return how many rows each has."""
    table = read_table(runner, source, options, "port_table")
    fields = {
        "port": table.text(table.require("port", _NAMES)),
        "country": table.text(table.find("country", _COUNTRIES)),
        "lon": table.number(table.require("lon", _LONGITUDES)),
        "lat": table.number(table.require("lat", _LATITUDES)),
    }
    values = ", ".join(f"{sql} AS {field}" for field, sql in fields.items())
    runner.view(Step("trips/port_values", f"SELECT {values}, _file, _row, _text FROM {table.name}"))
    runner.view("trips/port_rows")
    return runner.table("trips/own_ports", "listed_ports"), runner.table("trips/port_rejects")


def read_all_ports(runner: DuckRunner, path: object, options: ReadingOptions) -> int:
    """For `--ports`, which has no rejects: a port that went missing would change the results unseen."""
    try:
        ports, rejects = read_ports(runner, path, replace(options, column=()))
    except InputError as error:
        advice = " For ports, --column is an option of `load ports`." if "--column" in str(error) else ""
        raise InputError(f"--ports: {error}{advice}") from error
    if rejects:
        reason, file, row_number, _ = runner.row(
            Step("trips/port_reject", "SELECT * FROM port_rejects LIMIT 1")
        )
        raise InputError(
            f"--ports: row {row_number} of {file} cannot be used: {reason}. Mend it, or use `load ports`, "
            "which sets such rows aside."
        )
    return ports


def read_port_list(runner: DuckRunner, path: object) -> Table:
    read_all_ports(runner, path, ReadingOptions())
    return runner.existing("listed_ports")

"""A user's own list of ports."""

from typing import NamedTuple

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError, option_name
from maritime_sql.ingest import coordinates
from maritime_sql.ingest.columns import Column
from maritime_sql.ingest.fields import ColumnFacts, Field, Resolved, chosen_in
from maritime_sql.ingest.tables import RawTable, read_side_file
from maritime_sql.ingest.tally import first_rejects


def _are_names(column: Column) -> str | None:
    return "its values are numbers" if 2 * len(column.numbers) > len(column.values) else None


_PORT = Field(
    "port",
    ["main port name", "port name", "name", "harbour", "harbor", "label", "libelle_po", "anchorage", "港口"],
    _are_names,
    pattern=r"^(?!.*(country|region|state|alt)).*name",
)
_COUNTRY = Field("country", ["country code", "country name", "iso3", "iso2"])


class PortList(NamedTuple):
    ports: Table
    """`port, country, lon, lat`."""
    rejects: Table
    columns: ColumnFacts


def read_ports(raw: RawTable) -> PortList:
    found = Resolved(raw, chosen_in(raw, [_PORT, _COUNTRY, *coordinates.FIELDS.values()], raw.config.chosen))
    coordinates.take_coordinates(found)
    found.take(_PORT, _COUNTRY)
    found.take(_PORT._replace(check=None, pattern=None))
    name, place = found.require("port"), coordinates.read_coordinates(found)
    fields = {"port": raw.text(name), "country": raw.country(found.get("country"))} | place.sql
    selected = ", ".join(f"{sql} AS {field}" for field, sql in fields.items())
    sql = f"SELECT {selected}, _file, _row, _text FROM {{given}}"
    parsed = raw.runner.query("ingest/port_values", sql, portable=False, given=raw.rows)
    read = raw.runner.run("ingest/ports", parsed=parsed, bad_lines=raw.bad_lines)
    return PortList(read.ports, read.rejects, found.facts(place.units))


def read_port_list(runner: DuckRunner, path: object) -> Table:
    """For `--ports`, which has no rejects: a port that went missing would change the results unseen."""
    listed = read_ports(read_side_file(runner, path, option_name("ports")))
    for reason, file, row_number, _ in first_rejects(runner, listed.rejects).rows():
        raise InputError(
            f"{option_name('ports')}: row {row_number:,} of {file} cannot be used: {reason}. "
            "Correct it, or use `load ports`, which sets such rows aside."
        )
    return listed.ports

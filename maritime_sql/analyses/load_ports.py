"""`load ports`: the user's own list, which analyses then use in place of the World Port Index."""

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step
from maritime_sql.errors import InputError
from maritime_sql.ingest.loading import account
from maritime_sql.options.trips import LoadPortsOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.tracks.port_files import read_ports


@public(LoadPortsOptions)
def load_ports(runner: DuckRunner, source: object, options: LoadPortsOptions) -> Findings:
    """Read a list of ports, in place of any loaded before. The result has `ports` and `rejects`."""
    if source is None:
        raise InputError("Name a file of ports, with a name, a longitude and a latitude in each row.")
    tally = account(runner, sum(read_ports(runner, source, options)), "port_rejects")
    return Findings(
        "ports",
        {"ports": "listed_ports", "rejects": "port_rejects"},
        [tally.sentence()],
        [Preview("Ports", Step("trips/first_ports", "SELECT * FROM listed_ports LIMIT 5"))],
    )

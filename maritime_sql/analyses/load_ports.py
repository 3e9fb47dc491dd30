"""`load ports`: the user's own list, which analyses then use in place of the World Port Index."""

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.errors import InputError
from maritime_sql.ingest.hints import column_option
from maritime_sql.ingest.parts import is_absent
from maritime_sql.ingest.summary import column_sentences
from maritime_sql.ingest.tables import read_table
from maritime_sql.ingest.tally import tally_rows
from maritime_sql.options.ais import LoadPortsOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.tracks.port_files import read_ports


@public(LoadPortsOptions)
def load_ports(runner: DuckRunner, source: object, options: LoadPortsOptions) -> Findings:
    """Read a list of ports, in place of any loaded before. The result has `ports` and `rejects`."""
    if is_absent(source):
        raise InputError("Name a file of ports, with a name, a longitude and a latitude in each row.")
    raw = read_table(runner, source, options)
    ports, rejects, columns = read_ports(raw)
    pick_place = (
        f"Positions must be degrees. Pick their columns with {column_option(lon='NAME', lat='NAME')}."
    )
    hints = dict.fromkeys(("no position", "position out of range"), pick_place)
    hints["no name"] = f"Pick the column of names with {column_option(port='NAME')}."
    tally = tally_rows(
        runner, rejects, ports.count() + rejects.count(), max_rejects=options.max_rejects, hints=hints
    )
    return Findings(
        "ports",
        {"ports": ports, "rejects": rejects},
        [*column_sentences(columns), *raw.summary, tally.sentence()],
        [
            Preview(
                "Ports",
                runner.query("first_ports", "SELECT * FROM {ports} LIMIT 5", portable=False, ports=ports),
            )
        ],
        facts={"columns": columns, "skipped": raw.skipped, "tally": tally._asdict()},
        conclusion=tally.sentence(),
    )

import pytest

from maritime_sql.options.run import RunOptions
from maritime_sql.results.result import Findings
from maritime_sql.results.run import public


@public(RunOptions)
def made_up(runner, source, options):
    schema, queries = source
    return Findings(
        schema, {table: runner.query(table, sql).materialize() for table, sql in queries.items()}, []
    )


@pytest.fixture
def store(tmp_path):
    """Store tables, each given as a query, as a run would: in `results` and `results.duckdb`."""

    def run(schema, **queries):
        made_up((schema, queries), out=tmp_path / "results", db=tmp_path / "results.duckdb").close()

    return run


@pytest.fixture(params=["out", "db"])
def place(request, tmp_path):
    """The keyword that names what `store` wrote, once for the folder and once for the database."""
    return {request.param: tmp_path / {"out": "results", "db": "results.duckdb"}[request.param]}

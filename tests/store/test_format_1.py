"""Stores that version 0.1.0 wrote open whole, and can be added to and refreshed.

The archive holds a database and a folder that commit 24e5b41 wrote from the synthetic files beside them, with
each `load`, `trips --step 10min`, `cooccur --min-count 5 --cell 2km`, `clusters --step 10min --max-gap 1h
--min-size 2`, `encounters --ports none`, `psc profile`, `psc rules` and `accidents`.
"""

import tarfile
from pathlib import Path

import duckdb
import pytest

import maritime_sql
from maritime_sql.samples import SYNTHETIC_ACCIDENTS, SYNTHETIC_INSPECTIONS
from tests.store.fleet import ask, call, contents, fleet, table

pytestmark = pytest.mark.slow

SCHEMAS = ("ais", "ports", "psc", "accidents", "trips", "cooccur", "clusters", "encounters")


@pytest.fixture(params=["db", "out"])
def old(request, tmp_path):
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return {request.param: tmp_path / {"db": "store.duckdb", "out": "folder"}[request.param]}


def test_every_table_and_run_is_read(old, tmp_path):
    files = sorted(tmp_path.glob("folder/*/*.parquet"))
    expected = {
        f"{file.parent.name}.{file.stem}": duckdb.read_parquet(str(file)).order("ALL").fetchall()
        for file in files
    }
    assert contents(old, *SCHEMAS) == expected
    assert "stale" not in " ".join(maritime_sql.report(**old).summary)
    with maritime_sql.refresh(**old) as result:
        assert result.run.facts["repeated"] == []


def test_it_grows_and_refreshes_into_what_this_version_makes(old, tmp_path):
    new = {"db": tmp_path / "new.duckdb"}
    for kind, file in (
        ("ais", "ais.parquet"),
        ("ports", "ports.csv"),
        ("psc", "psc.csv"),
        ("accidents", "accidents.csv"),
    ):
        call(f"load_{kind}", tmp_path / file, **new)
    more = {
        "ais": table(fleet(3, parties=2), 2),
        "psc": SYNTHETIC_INSPECTIONS,
        "accidents": SYNTHETIC_ACCIDENTS,
    }
    for kind, source in more.items():
        call(f"load_{kind}", source, **new)
        assert "stale" in call(f"load_{kind}", source, **old)
    with maritime_sql.refresh(**old) as result:
        assert len(result.run.facts["repeated"]) == 7
    call("trips", step="10min", max_gap="30min", look_ahead="1h", **new)
    call("cooccur", min_count=5, cell="2km", **new)
    call("psc_profile", **new)
    for query in (
        "SELECT vessel_id, ts, lon, lat FROM ais.positions",
        "SELECT inspection_id, code FROM psc.deficiencies",
        "SELECT accident_id, cause FROM accidents.causes",
        "FROM trips.trips",
        "FROM cooccur.itemsets",
        "FROM psc.profile",
    ):
        assert ask(f"{query} ORDER BY ALL", old) == ask(f"{query} ORDER BY ALL", new) != [], query
    assert ask("SELECT count(*), count(facts) FROM runs", old) == [(21, 10)]


@pytest.mark.parametrize("old", ["db"], indirect=True)
def test_a_column_that_the_user_added_then_is_kept(old):
    maritime_sql.sql("ALTER TABLE ais.vessels ADD COLUMN operator TEXT DEFAULT 'ACME'", write=True, **old)
    call("load_ais", table(fleet(3, parties=2), 2), **old)
    assert ask("SELECT DISTINCT operator FROM ais.vessels", old) == [("ACME",)]

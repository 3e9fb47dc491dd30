import shutil

import duckdb
import pytest

import maritime_sql
from maritime_sql import InputError, StorageError
from maritime_sql.results.record import FORMAT_VERSION


def test_tables_and_runs_are_read_by_name(store, place):
    store("psc", a="SELECT 1 AS x")
    store("trips", b="SELECT 2 AS y")
    query = "SELECT x, y, (SELECT count(*) FROM runs) FROM psc.a, trips.b"
    assert maritime_sql.sql(query, **place).fetchall() == [(1, 2, 2)]


@pytest.mark.parametrize("name", ["r[1]", "it's * here", "x=9"])
def test_a_folder_name_is_no_glob_or_partition(store, tmp_path, name):
    store("psc", a="SELECT 1 AS x")
    (tmp_path / "results").rename(tmp_path / name)
    assert maritime_sql.sql("FROM psc.a", out=tmp_path / name).fetchall() == [(1,)]


def test_a_database_may_be_named_like_a_schema(store, tmp_path):
    store("psc", a="SELECT 1 AS x")
    (tmp_path / "results.duckdb").rename(tmp_path / "psc.duckdb")
    assert maritime_sql.sql("FROM psc.a", db=tmp_path / "psc.duckdb").fetchall() == [(1,)]


def test_a_mix_of_runs_is_refused_until_the_next_run(store, tmp_path):
    store("psc", a="SELECT 1", b="SELECT 1")
    shutil.copy(tmp_path / "results/psc/a.parquet", tmp_path / "old")
    store("psc", a="SELECT 2", b="SELECT 2")
    shutil.copy(tmp_path / "old", tmp_path / "results/psc/a.parquet")
    with pytest.raises(StorageError, match="different runs of `made up`"):
        maritime_sql.sql("FROM psc.b", out=tmp_path / "results")
    store("psc", a="SELECT 3", b="SELECT 3")
    assert maritime_sql.sql("FROM psc.a", out=tmp_path / "results").fetchall() == [(3,)]


def test_two_commands_in_one_schema_are_no_mix(store, tmp_path):
    store("psc", a="SELECT 1")
    store("psc", b="SELECT 2")
    assert maritime_sql.sql("FROM psc.a, psc.b", out=tmp_path / "results").fetchall() == [(1, 2)]


def test_a_newer_format_is_refused(store, place, tmp_path):
    store("psc", a="SELECT 1")
    newer = FORMAT_VERSION + 1
    with duckdb.connect(tmp_path / "results.duckdb") as connection:
        connection.execute("UPDATE runs SET format_version = ?", [newer])
        stamp = f"KV_METADATA {{run_id: 'x', format_version: '{newer}'}}"
        connection.execute(f"COPY psc.a TO '{tmp_path}/results/psc/a.parquet' ({stamp})")
    with pytest.raises(StorageError, match=f"format version {newer}.*Upgrade"):
        maritime_sql.sql("SELECT 1", **place)


def test_missing_results_are_named_and_not_created(place, tmp_path):
    with pytest.raises(InputError, match="there is no"):
        maritime_sql.sql("SELECT 1", **place)
    assert not list(tmp_path.iterdir())


def test_damaged_results_are_named(store, place, tmp_path):
    store("psc", a="SELECT 1")
    for path in ("results/psc/a.parquet", "results.duckdb"):
        (tmp_path / path).write_text("id,name\n1,a\n")
    with pytest.raises(StorageError, match=r"a\.parquet|results\.duckdb"):
        maritime_sql.sql("SELECT 1", **place)


def test_a_relation_does_not_block_the_next_run(store, cli, tmp_path):
    store("psc", a="SELECT 1")
    held = maritime_sql.sql("FROM psc.a", db=tmp_path / "results.duckdb")
    cli("sql", "DELETE FROM psc.a", "--db", "results.duckdb", "--write")
    assert held.fetchall() == [(1,)]


def test_a_database_in_use_is_named(store, cli, tmp_path):
    store("psc", a="SELECT 1")
    with duckdb.connect(tmp_path / "results.duckdb"):
        assert "Another program has" in cli("sql", "SELECT 1", "--db", "results.duckdb", code=2).stderr

"""The macros against the analyses, and every documented query in each kind of client."""

import json
import os
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

import duckdb
import pytest

import maritime_sql
from maritime_sql.results.macros import all_macros

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]
RECIPES = dict(
    re.findall(r"### (.*?)\n.*?```sql\n(.*?)```", (ROOT / "docs/cookbook.md").read_text(), re.DOTALL)
)
EXAMPLES = {name: macro.example for name, macro in all_macros().items() if not name.startswith("_")}
QUERIES = RECIPES | EXAMPLES

RUN_IN_BARE_CLIENT = """
import duckdb, json, sys
connection = duckdb.connect(sys.argv[1], read_only=True)
answers = {name: connection.execute(query).fetchall() for name, query in json.load(sys.stdin).items()}
json.dump([duckdb.__version__, answers], sys.stdout, default=str)
"""


def comparable(rows):
    """In any order, and to a metre: versions of DuckDB round a tie differently."""
    text = json.dumps(rows, default=str)
    return sorted(json.loads(text, parse_float=lambda number: round(float(number), 4)), key=str)


@pytest.fixture(scope="module")
def inspected(full, tmp_path_factory):
    """The samples, with one made-up detention of a ship that is in the AIS."""
    db = shutil.copy(full.db, tmp_path_factory.mktemp("inspected"))
    detention = "'MADE-UP' AS inspection_id, DATE '2020-12-03' AS inspection_date, imo, TRUE AS detained"
    insert = f"INSERT INTO psc.inspections BY NAME SELECT {detention} FROM ais.vessels ORDER BY imo LIMIT 1"
    maritime_sql.sql(insert, db=db, write=True)
    return db


def bare_answers(db):
    with duckdb.connect(db, read_only=True) as connection:
        return {name: connection.execute(query).fetchall() for name, query in QUERIES.items()}


def test_every_query_has_an_answer_in_a_bare_client(inspected):
    assert len(RECIPES) >= 15
    assert [name for name, rows in bare_answers(inspected).items() if not rows] == []


def test_a_folder_gives_the_same_answers(full):
    for name, rows in bare_answers(full.db).items():
        assert comparable(maritime_sql.sql(QUERIES[name], out=full.out).fetchall()) == comparable(rows), name


def test_duckdb_1_gives_the_same_answers(inspected, program):
    python = program("python", "DUCKDB1_VENV", ".venv-duckdb1")
    done = subprocess.run(
        [python, "-c", RUN_IN_BARE_CLIENT, inspected],
        input=json.dumps(QUERIES),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    version, answers = json.loads(done.stdout)
    assert version.startswith("1.")
    for name, rows in bare_answers(inspected).items():
        assert comparable(answers[name]) == comparable(rows), name


def test_every_macro_is_described_in_the_database(full):
    listed = "SELECT function_name FROM duckdb_functions() WHERE NOT internal AND comment IS NOT NULL"
    with duckdb.connect(full.db, read_only=True) as connection:
        found = {name for (name,) in connection.execute(listed).fetchall()}
    assert found == {name for name, macro in all_macros().items() if macro.kind != "VIEW"}


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({"cell": "0.0026,0.0034"}, ""),
        ({"cell": "0.01,0.02", "slot": "7h"}, ", 0.01, 0.02, slot := INTERVAL 7 HOUR"),
        ({"cell": "500m", "slot": "15min"}, ", side_m := 500, slot := '15 minutes'"),
    ],
)
def test_instance_sets_are_those_of_cooccur(full, options, arguments):
    instances = maritime_sql.sql(
        f"SELECT slot_ts, lon, lat, ships FROM instance_sets('ais.positions'{arguments})", db=full.db
    ).fetchall()
    bare = {"clean": False, "min_speed": 0, "min_slots": 1, "rules": False, "itemsets": "all", "max_size": 2}
    positions = full.out / "ais/positions.parquet"
    with maritime_sql.cooccur(positions, min_count=1, **bare, **options) as found:
        assert found.itemsets.select("denominator").limit(1).fetchall() == [(len(instances),)]
        shared = found.instances.select("slot_ts, lon, lat, vessel_id").fetchall()
    assert set(shared) == {(*place, ship) for *place, ships in instances if len(ships) > 1 for ship in ships}


def test_itemset_instances_are_those_counted(full):
    with duckdb.connect(full.db, read_only=True) as connection:
        listed = defaultdict(set)
        for itemset_id, *instance in connection.execute("FROM cooccur.itemset_transactions").fetchall():
            listed[itemset_id].add(tuple(instance))
        for itemset_id in sorted(listed)[:: len(listed) // 40]:
            found = connection.execute("FROM itemset_instances(?)", [itemset_id]).fetchall()
            assert sorted(found) == sorted(listed[itemset_id])


def test_companions_count_the_instances_of_each_pair(full):
    ship = "338203434"
    rows = maritime_sql.sql("SELECT instance_id, vessel_id FROM cooccur.instances", db=full.db).fetchall()
    own = {instance for instance, vessel_id in rows if vessel_id == ship}
    shared = Counter(vessel_id for instance, vessel_id in rows if instance in own and vessel_id != ship)
    found = maritime_sql.sql(f"SELECT vessel_id, instances FROM companions({ship})", db=full.db).fetchall()
    assert dict(found).items() <= shared.items()
    assert found[0] == shared.most_common(1)[0]


def test_the_manuals_scheduled_job_runs(full, cli, tmp_path):
    manual = (ROOT / "docs/sql.md").read_text()
    (tmp_path / "results").symlink_to(full.out)
    (tmp_path / "job.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    cli("sql", "--config", "job.toml")
    assert len((tmp_path / "top.csv").read_text().splitlines()) == 1 + 20


def test_the_dbt_example_builds(full, program, tmp_path):
    dbt = program("dbt", "DBT_VENV", ".venv-dbt")
    project, db = shutil.copytree(ROOT / "examples/dbt", tmp_path / "dbt"), shutil.copy(full.db, tmp_path)
    done = subprocess.run(
        [dbt, "build"], cwd=project, env=os.environ | {"MARITIME_DB": db}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr

    def rows(query):
        return maritime_sql.sql(query, db=db).fetchall()

    partners = defaultdict(set)
    for (ships,) in rows("SELECT items FROM cooccur.itemsets WHERE together_share >= 0.5"):
        for ship in ships:
            partners[ship] |= set(ships) - {ship}
    built = rows("SELECT vessel_id, partners FROM marts.ship_activity WHERE partners > 0")
    assert dict(built) == {ship: len(others) for ship, others in partners.items()} != {}
    assert rows("SELECT sum(trips) FROM marts.ship_activity") == rows("SELECT count(*) FROM trips.trips")
    days = "SELECT DISTINCT {} FROM {} ORDER BY 1"
    assert rows(days.format("day", "marts.daily_density")) == rows(days.format("ts::DATE", "ais.positions"))

"""What a dashboard relies on."""

import json
from concurrent.futures import ThreadPoolExecutor

import pyarrow
import pyarrow.parquet
import pytest
import shapely

import maritime_sql

pytestmark = pytest.mark.slow

# The rows of (owner's id, element) that a list column must equal.
TWINS = {
    ("itemsets", "items"): "itemset_id, item FROM {}.itemset_items",
    ("rules", "antecedent"): "rule_id, item FROM {}.rule_items WHERE side = 'antecedent'",
    ("rules", "consequent"): "rule_id, item FROM {}.rule_items WHERE side = 'consequent'",
    ("groups", "members"): "group_id, vessel_id FROM {}.group_members",
    ("groups", "trip_classes"): "DISTINCT group_id, trip_class FROM {}.group_members",
    (
        "top_sets_by_size",
        "items",
    ): "size, item FROM {0}.top_sets_by_size JOIN {0}.itemset_items USING (itemset_id)",
    **{
        (
            "top_rules_by_size",
            side,
        ): "size, item FROM {0}.top_rules_by_size JOIN {0}.rule_items USING (rule_id) "
        f"WHERE side = '{side}'"
        for side in ("antecedent", "consequent")
    },
    (
        "ranking",
        "main_causes",
    ): "severity, cause FROM {}.factor_causes WHERE rank = 1 OR rank <= 3 AND share >= 0.1",
    (
        "rule_pooled",
        "vanishes_in",
    ): "rule_id, stratum FROM {}.rule_strata WHERE verdict IN ('vanishes', 'reverses')",
}
LABELS_ONLY = {"accidents.rules.main_causes"}


def schemas(folder):
    return {
        f"{path.parent.name}.{path.stem}": pyarrow.parquet.read_schema(path).remove_metadata()
        for path in folder.glob("*/*.parquet")
    }


def test_every_list_column_has_a_flat_twin(full):
    lists = [
        (*name.split("."), field.name, schema.names[0])
        for name, schema in schemas(full.out).items()
        for field in schema
        if pyarrow.types.is_nested(field.type) and f"{name}.{field.name}" not in LABELS_ONLY
    ]
    assert len(lists) >= 13
    for schema, table, column, key in lists:
        unnested, twin = (
            sorted(maritime_sql.sql(f"SELECT {rows}", db=full.db).fetchall())
            for rows in (
                f"{key}, unnest({column}) FROM {schema}.{table}",
                TWINS[table, column].format(schema),
            )
        )
        assert unnested == twin != []


def test_an_empty_table_has_the_schema_of_a_full_one(full, empty):
    found, expected = schemas(empty.out), schemas(full.out)
    assert found == {name: expected[name] for name in found}
    for name in ("cooccur.rules", "trips.trips", "clusters.groups", "psc.network", "accidents.rules"):
        assert maritime_sql.sql(f"FROM {name}", out=empty.out).fetchall() == []


def test_ids_survive_a_rerun_on_shuffled_rows(full, tmp_path):
    shuffled = maritime_sql.sql("FROM ais.positions ORDER BY hash(lon, ts)", db=full.db).to_arrow_table()
    maritime_sql.load_ports(full.db.with_name("ports.csv"), out=tmp_path).close()
    for command, table in (
        ("cooccur", "itemset_items"),
        ("cooccur", "rule_items"),
        ("clusters", "group_members"),
    ):
        if not (tmp_path / command).exists():
            getattr(maritime_sql, command)(shuffled, out=tmp_path, threads=1).close()
        query = f"FROM {command}.{table} ORDER BY ALL"
        assert (
            maritime_sql.sql(query, out=tmp_path).fetchall() == maritime_sql.sql(query, db=full.db).fetchall()
        )


def test_a_reader_never_sees_a_partial_file(cli, tmp_path):
    (tmp_path / "baskets.csv").write_text("a,b,c,d,e,f,g,h,i,j,k,l,m,n\n")
    run = ("rules", "baskets.csv", "--baskets", "--no-rules", "--out", "results", "--max-size")
    cli(*run, 13)
    seen = set()
    with ThreadPoolExecutor(1) as pool:
        reruns = pool.submit(lambda: [cli(*run, size) for size in (14, 13, 14)])
        while not reruns.done():
            for path in (tmp_path / "results/rules").glob("itemsets*"):
                seen.add(pyarrow.parquet.read_table(pyarrow.BufferReader(path.read_bytes())).num_rows)
        reruns.result()
    assert seen == {2**14 - 2, 2**14 - 1}


@pytest.mark.parametrize(
    ("view", "table", "kind"),
    [
        ("trip_lines", "trips.trips", "MultiLineString"),
        ("group_lines", "clusters.groups", "MultiLineString"),
        ("encounter_points", "encounters.encounters", "Point"),
    ],
)
def test_every_row_exports_with_its_place(full, tmp_path, view, table, kind):
    maritime_sql.sql(f"FROM {view}", out=full.out, export=tmp_path / "a.geojson")
    maritime_sql.sql(f"FROM {view}", db=full.db, export=tmp_path / "a.parquet")
    features = json.loads((tmp_path / "a.geojson").read_text())["features"]
    shapes = list(
        shapely.from_wkb(pyarrow.parquet.read_table(tmp_path / "a.parquet")["geometry"].to_pylist())
    )
    assert [shapely.geometry.shape(feature["geometry"]) for feature in features] == shapes
    assert len(shapes) == len(maritime_sql.sql(f"FROM {table}", db=full.db).fetchall())
    assert {shape.geom_type for shape in shapes} == {kind}
    assert shapely.box(-75, 40, -73, 41).contains(shapely.GeometryCollection(shapes))

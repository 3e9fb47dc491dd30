"""Results as a notebook uses them."""

import gc
from datetime import datetime, timedelta
from html.parser import HTMLParser

import duckdb
import pyarrow
import pytest

import maritime_sql
from maritime_sql import InputError, OptionError, StorageError, samples
from maritime_sql.options.cooccur import CooccurOptions
from maritime_sql.results.display import readable_table
from maritime_sql.units import duration_s

ONE_DAY = f"FROM '{samples.NEW_YORK_AIS}' LIMIT 20000"


def baskets(*lists):
    rows = [{"transaction": number, "item": item} for number, items in enumerate(lists) for item in items]
    return maritime_sql.rules(pyarrow.Table.from_pylist(rows), min_count=1)


@pytest.fixture(scope="module")
def trips():
    return maritime_sql.trips(duckdb.sql(ONE_DAY).to_arrow_table())


def test_a_result_shows_its_summary_and_top_rows_and_keeps_names_as_text():
    result = baskets(["<script>", "tug"], ["<script>", "tug"], ["barge"])
    assert result.summary[-1] in repr(result) and "<script>, tug" in repr(result)
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed(result._repr_html_())
    assert "table" in tags and "script" not in tags and "<script>, tug" in texts
    result.close()
    assert result.summary[-1] in repr(result)


def test_previews_are_rounded_by_column():
    rows = [
        [2020, 1234567, 0.51234, -73.987654, 3e-9, 5400, True, datetime(2020, 12, 1, 8, 30)],
        [2021, 5, 0.0812, 4.5, 0.2, None, False, None],
    ]
    names = ["build_year", "n_positions", "confidence", "lon", "p_value", "duration_s", "is_lead", "end_ts"]
    assert readable_table(names, rows).rows == [
        ["2020", "1,234,567", "0.512", "-73.9877", "3e-09", "1 h 30 min", "yes", "2020-12-01 08:30"],
        ["2021", "5", "0.081", "4.5000", "0.200", "", "no", ""],
    ]


def test_tables_of_two_results_join():
    first, second = baskets(["tug"], ["tug", "barge"]), baskets(["tug"], ["ferry"])
    before = first.itemsets.filter("size = 1").select("items, count AS before")
    after = second.itemsets.select("items, count AS after")
    expected = [(["tug"], 2, 1)]
    del first
    gc.collect()
    assert before.join(after, "items").fetchall() == expected
    assert duckdb.sql("FROM before JOIN after USING (items)").fetchall() == expected


def test_results_of_one_kind_are_queried_under_the_users_names():
    first, second = baskets(["tug"], ["tug", "barge"]), baskets(["tug"], ["ferry"])
    query = "SELECT items, a.count, b.count FROM old.itemsets a JOIN new.itemsets b USING (items)"
    assert maritime_sql.sql(query, results={"old": first, "new": second}).fetchall() == [(["tug"], 2, 1)]
    with pytest.raises(OptionError, match="Two results have a table"):
        first.sql("SELECT 1", second)
    with pytest.raises(OptionError, match="what an analysis returned"):
        maritime_sql.sql("SELECT 1", results="results")
    second.close()
    with pytest.raises(StorageError, match="closed"):
        second.sql("FROM itemsets")


@pytest.mark.slow
def test_macros_work_on_a_result_that_was_not_stored(tmp_path):
    found = maritime_sql.cooccur(duckdb.sql(ONE_DAY).to_arrow_table(), min_count=3, min_slots=1, out=tmp_path)
    ((ship,),) = found.sql("SELECT items[1] FROM itemsets ORDER BY rank LIMIT 1").fetchall()
    stored = maritime_sql.sql("FROM companions($ship)", out=tmp_path, parameters={"ship": ship})
    assert found.sql("FROM companions($ship)", ship=ship).fetchall() == stored.fetchall() != []
    assert found.sql("FROM data_dictionary WHERE table_name = 'itemsets' AND table_comment <> ''").fetchall()


@pytest.mark.slow
def test_a_geodataframe_has_the_lines_or_the_points(trips):
    pytest.importorskip("geopandas")
    lines, points = trips.to_geodataframe(), trips.to_geodataframe("positions")
    assert lines.crs == points.crs == "EPSG:4326"
    assert sorted(lines.trip_id) == sorted(trips.trips.df().trip_id)
    assert set(lines.geom_type) == {"MultiLineString"}
    assert list(points.geometry.x) == list(points.lon) and list(points.geometry.y) == list(points.lat)
    assert len(trips.to_geodataframe("FROM trip_lines LIMIT 0")) == 0
    with pytest.raises(InputError, match="no places"):
        baskets(["tug"]).to_geodataframe()


def test_a_duration_may_be_a_timedelta():
    assert duration_s(CooccurOptions(slot=timedelta(hours=1, minutes=30)).slot) == 5400
    with pytest.raises(OptionError, match=r"^slot: .* whole number of seconds"):
        CooccurOptions(slot=timedelta(milliseconds=1500))


def test_an_error_names_the_keyword_in_python_and_the_flag_on_the_command_line(cli):
    with pytest.raises(OptionError, match=r"^min_count: 0 is out of range"):
        maritime_sql.rules("a.csv", min_count=0)
    assert "--min-count: 0 is out of range" in cli("rules", "a.csv", "--min-count", 0, code=2).stderr

"""What `report` reads, writes and refuses."""

import html
import shutil
from xml.etree import ElementTree

import duckdb
import pytest

import maritime_sql
from maritime_sql.samples import SYNTHETIC_ACCIDENTS, SYNTHETIC_INSPECTIONS
from tests.report.scenes import HOSTILE, drawn_rows, fiji_ais, page_data


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_folder_database_and_connection_give_one_page_and_stay_as_they_were(fiji, tmp_path, cli):
    before = contents(fiji)
    cli(
        "report",
        "--db",
        fiji / "fiji.duckdb",
        "--html",
        "db.html",
        "--title",
        HOSTILE,
        "--threads",
        1,
        env={"TZ": "Pacific/Fiji"},
    )
    with duckdb.connect(fiji / "fiji.duckdb", read_only=True) as connection:
        maritime_sql.report(connection=connection, html=tmp_path / "own.html", title=HOSTILE)
    assert contents(fiji) == before
    for name in ("db.html", "own.html"):
        assert page_data(tmp_path / name) == page_data(fiji / "report.html")
        assert (tmp_path / name).read_bytes() == before[fiji / "report.html"]


def test_the_page_goes_beside_a_database(fiji, tmp_path, cli):
    shutil.copy(fiji / "fiji.duckdb", tmp_path)
    assert cli("report", "--db", "fiji.duckdb").stdout.startswith("Wrote report.html")
    assert "cooccur-map" in page_data(tmp_path / "report.html")["figures"]


def test_the_page_names_no_folder_of_its_maker(sample):
    text = (sample / "report.html").read_text(encoding="utf-8")
    assert SYNTHETIC_ACCIDENTS.name in text
    assert str(SYNTHETIC_ACCIDENTS.parent) not in text
    assert str(sample) not in text


def test_a_table_that_is_cut_says_so(sample, tmp_path):
    path = maritime_sql.report(out=sample, html=tmp_path / "short.html", top=7).path
    text, tables = html.unescape(path.read_text(encoding="utf-8")), page_data(path)["tables"]
    for name, stored, nouns in [
        ("cooccur-itemsets", "cooccur/itemsets", "sets"),
        ("cooccur-rules", "cooccur/rules", "rules"),
        ("groups-table", "clusters/groups", "groups"),
        ("psc-indicators", "psc/profile", "groups"),
        ("accidents-rules", "accidents/rules", "rules"),
    ]:
        ((total,),) = duckdb.read_parquet(f"{sample}/{stored}.parquet").count("*").fetchall()
        assert len(tables[name]["rows"]) == 7
        assert f"Only the top 7 of {total:,} {nouns} are shown" in text


def test_the_support_curves_end_at_the_stored_extremes_above_the_threshold(sample):
    ((spec, _, _),) = page_data(sample / "report.html")["figures"]["cooccur-support"]
    sets = duckdb.read_parquet(f"{sample}/cooccur/itemsets.parquet")
    for size, highest, lowest, number in sets.aggregate("size, max(count), min(count), count(*)").fetchall():
        curve = [(point["rank"], point["count"]) for point in spec["data"]["values"] if point["size"] == size]
        assert (curve[0], curve[-1]) == ((1, highest), (number, lowest))
    ((denominator,),) = sets.max("denominator").fetchall()
    assert spec["layer"][-1]["encoding"]["y"]["datum"] == pytest.approx(10 / denominator)


def test_a_chosen_set_and_group_are_mapped(sample, tmp_path):
    path = maritime_sql.report(
        out=sample, html=tmp_path / "chosen.html", itemset=["2000", "5"], group=["2"]
    ).path
    figures = page_data(path)["figures"]
    assert [label.split(":")[0] for _, label, _ in figures["cooccur-map"]] == ["Set 2000", "Set 5"]
    ((members,),) = duckdb.sql(
        f"SELECT members FROM '{sample}/clusters/groups.parquet' WHERE group_id = 2"
    ).fetchall()
    assert [
        line["tip"].rstrip(")")[-9:] for line in drawn_rows(figures["groups-map"][0][0], "lines")
    ] == members


def test_without_positions_a_set_has_its_meetings_and_a_note(tmp_path):
    maritime_sql.cooccur(fiji_ais(), cell="1nmi", out=tmp_path)
    path = maritime_sql.report(out=tmp_path).path
    spec = page_data(path)["figures"]["cooccur-map"][0][0]
    assert drawn_rows(spec, "dots")
    assert not drawn_rows(spec, "lines")
    assert "No positions are stored here" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("command", "options", "parts"),
    [
        ("cooccur", {"cell": "1nmi", "details": False, "rules": False}, "cooccur-support cooccur-levels"),
        (
            "cooccur",
            {"cell": "1nmi", "paper": True, "min_support": 0.1},
            "cooccur-map cooccur-support cooccur-levels",
        ),
        ("trips", {}, "density activity trip-classes"),
        ("clusters", {"kind": "clique"}, "groups-map groups-timeline groups-classes"),
        ("psc_rules", {"by": "flag"}, "psc-network psc-support psc-levels"),
        ("psc_rules", {"rules": False}, "psc-support psc-levels"),
        ("psc_suggest", {"found": ["07105"]}, ""),
        ("accidents", {"method": "exact"}, "accidents-ranking"),
    ],
)
def test_each_analysis_alone_gives_its_own_figures(tmp_path, visit, command, options, parts):
    source = {"psc": SYNTHETIC_INSPECTIONS, "accidents": SYNTHETIC_ACCIDENTS}.get(
        command.split("_")[0]
    ) or fiji_ais()
    getattr(maritime_sql, command)(source, out=tmp_path, **options)
    page = visit(maritime_sql.report(out=tmp_path).path)
    assert page.eval_on_selector_all("figure:has(svg)", "all => all.map(each => each.id)") == parts.split()
    assert page.locator(".finding").count() == 1


def test_a_loaded_synthetic_file_marks_only_the_analyses_that_read_it(tmp_path):
    db = tmp_path / "psc.duckdb"
    maritime_sql.load_psc(SYNTHETIC_INSPECTIONS, db=db)
    for source, is_marked in (
        (None, True),
        (shutil.copy(SYNTHETIC_INSPECTIONS, tmp_path / "ours.csv"), False),
    ):
        maritime_sql.psc_profile(source, db=db)
        assert (
            "comes from synthetic data" in maritime_sql.report(db=db).path.read_text("utf-8")
        ) == is_marked


def test_figures_are_saved_as_svg_and_png(sample, fiji, tmp_path):
    page = tmp_path / "page.html"
    saved = maritime_sql.report(out=sample, html=page, figures=tmp_path / "svg", figure_format="svg").figures
    assert [path.stem for path in saved] == list(page_data(page)["figures"])
    texts = {path.stem: "|".join(ElementTree.parse(path).getroot().itertext()) for path in saved}
    assert "Hoboken" in texts["density"]
    assert "07 fire safety" in texts["psc-network"]
    assert {name.split("-")[0] for name in texts if "Synthetic data" in texts[name]} == {"psc", "accidents"}
    for path in maritime_sql.report(out=fiji, html=page, figures=tmp_path / "png").figures:
        content = path.read_bytes()
        assert content.startswith(b"\x89PNG")
        assert int.from_bytes(content[16:20]) >= 1200


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "--out DIR or --db FILE"),
        (("--out", "nowhere"), "there is no folder nowhere"),
        (("--out", "."), "holds no results"),
        (("--out", "FIJI", "--html", "results.duckdb"), "not the name of an .html file"),
        (("--out", "FIJI", "--html", "new.html", "--itemset", "999"), "has no itemset_id 999"),
        (("--out", "FIJI", "--group", "first"), "is not an id"),
        (("--out", "FIJI", "--tiles", "openstreetmap"), "is not a tile address"),
        (("--out", "FIJI", "--html", "results.duckdb/new.html"), "Cannot write"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(fiji, tmp_path, cli, arguments, message):
    (tmp_path / "results.duckdb").write_text("precious")
    assert message in cli("report", *(fiji if each == "FIJI" else each for each in arguments), code=2).stderr
    assert contents(tmp_path) == {tmp_path / "results.duckdb": b"precious"}

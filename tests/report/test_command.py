"""What `report` reads, writes and refuses."""

import html
import re
import shlex
import shutil
import tarfile
from xml.etree import ElementTree

import duckdb
import pytest

import maritime_sql
from maritime_sql.reporting import page_data
from maritime_sql.samples import SYNTHETIC_ACCIDENTS, SYNTHETIC_INSPECTIONS
from tests.conftest import ROOT
from tests.report.scenes import HOSTILE, fiji_ais, packs_of, stored_rows

pytestmark = pytest.mark.slow


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def text_of(path):
    """What a page says, without its scripts."""
    return html.unescape(
        re.sub(r"<script.*?</script>", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
    )


def words_in(svg):
    return "|".join(ElementTree.fromstring(svg).itertext())


def test_folder_database_and_connection_give_one_page_and_stay_as_they_were(fiji, tmp_path, cli):
    before = contents(fiji)
    options = ("--title", HOSTILE, "--threads", 1)
    cli("report", "--from", fiji / "fiji.duckdb", *options, env={"TZ": "Pacific/Fiji"})
    with duckdb.connect(fiji / "fiji.duckdb", read_only=True) as connection:
        maritime_sql.report(connection=connection, html=tmp_path / "own.html", title=HOSTILE)
    assert contents(fiji) == before

    def apart_from_the_store(path):
        settings = packs_of(path)["page"]
        return re.sub(r'data-pack="page">.*?<', "", path.read_text(encoding="utf-8")), settings | {
            "store": None
        }

    for name in ("report.html", "own.html"):
        assert apart_from_the_store(tmp_path / name) == apart_from_the_store(fiji / "report.html")


def test_the_page_goes_beside_a_database(fiji, tmp_path, cli):
    (tmp_path / "data").mkdir()
    shutil.copy(fiji / "fiji.duckdb", tmp_path / "data")
    assert cli("report", "--db", "data/fiji.duckdb").stdout.startswith("Wrote data/report.html")
    assert packs_of(tmp_path / "data/report.html")["page"]["store"] == ["--from", "fiji.duckdb"]


def test_the_page_names_no_folder_of_its_maker(sample):
    text = text_of(sample / "report.html") + str(packs_of(sample / "report.html"))
    assert SYNTHETIC_ACCIDENTS.name in text
    assert str(SYNTHETIC_ACCIDENTS.parent) not in text
    assert str(sample.parent) not in text


def test_tables_are_whole_by_default(sample):
    packs = packs_of(sample / "report.html")
    sources = {
        name: table["source"]
        for name, table in packs["page"]["tables"].items()
        if name not in ("ship", "fleet", "stop", "rejects")
    }
    assert {"set", "group", "encounter", "gap", "trip", "call", "psc-rules"} <= set(sources)
    for name, source in sources.items():
        assert len(set(packs[f"table {name}"]["id"])) == len(stored_rows(sample, source)), name


def test_a_table_that_is_cut_says_so_and_keeps_the_rows_that_are_cited_or_asked_for(sample, tmp_path):
    path = maritime_sql.report(out=sample, html=tmp_path / "short.html", top=2, itemset=["2000", "5"]).path
    text, packs = text_of(path), packs_of(path)
    assert packs["page"]["opening"] == "#set=2000"
    assert {2000, 5} < set(packs["table set"]["id"])
    total = len(stored_rows(sample, "cooccur.rules"))
    assert f"Only 2 of {total:,} rows are shown; the table cooccur.rules has them all." in text
    for name, row in re.findall(r'href="#([\w-]+)=(\d+)"', text):
        assert int(row) in packs[f"table {name}"]["id"]


def test_the_largest_tables_give_way_when_the_page_would_be_too_large(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(page_data, "_TABLES_BYTES", 350_000)
    path = maritime_sql.report(out=sample, html=tmp_path / "small.html").path
    assert (
        sum(map(len, re.findall(r'data-pack="table .*?">(.*?)<', path.read_text(encoding="utf-8"))))
        <= 350_000
    )
    assert "the table cooccur.rules has them all" in text_of(path)
    assert "the table encounters.encounters has them all" not in text_of(path)


def test_the_support_curves_end_at_the_stored_extremes_above_the_threshold(sample):
    (view,) = packs_of(sample / "report.html")["page"]["charts"]["cooccur-support"]["views"]
    query = (
        "SELECT size, max(count) AS most, min(count) AS least, count(*) AS sets, max(denominator) AS total "
        "FROM t GROUP BY size"
    )
    for row in stored_rows(sample, "cooccur.itemsets", query):
        curve = [
            (point["rank"], point["count"])
            for point in view["spec"]["data"]["values"]
            if point["size"] == row["size"]
        ]
        assert (curve[0], curve[-1]) == ((1, row["most"]), (row["sets"], row["least"]))
        assert view["spec"]["layer"][-1]["encoding"]["y"]["datum"] == pytest.approx(10 / row["total"])


def test_each_arrow_of_the_network_has_the_figures_of_its_own_pair(sample, tmp_path):
    found = {}
    for row in stored_rows(sample, "psc.deficiencies"):
        found.setdefault(row["category"], set()).add(row["inspection_id"])
    n_inspections = len(stored_rows(sample, "psc.inspections"))
    with maritime_sql.psc_rules(from_=sample) as result:
        written = maritime_sql.report(result, html=tmp_path / "page.html")
    assert written.findings["Port state control (synthetic data)"][0].startswith("No rule is stronger")
    (view,) = packs_of(written.path)["page"]["charts"]["psc-network"]["views"]
    nodes, edges = (each["values"] for each in view["spec"]["data"])
    assert len(edges) > 20
    for edge in edges:
        source, target = (found[nodes[edge[end]]["item"][:2]] for end in ("source", "target"))
        confidence = len(source & target) / len(source)
        assert (edge["confidence"], edge["lift"]) == pytest.approx(
            (confidence, confidence * n_inspections / len(target))
        )


@pytest.mark.parametrize(
    ("command", "options", "figures"),
    [
        ("cooccur", {"cell": "1nmi", "details": False, "rules": False}, "cooccur-support cooccur-levels"),
        (
            "cooccur",
            {"cell": "1nmi", "paper": True, "min_support": 0.1},
            "cooccur-map-set-1 cooccur-layers cooccur-single-support cooccur-confidence "
            "cooccur-candidates-size-2",
        ),
        ("trips", {}, "density activity trip-classes"),
        (
            "clusters",
            {"kind": "clique", "sweep": True},
            "groups-map groups-classes trip-resampling-after sweep-size-mean-distance-sailed",
        ),
        ("psc_profile", {}, "psc-deficiencies psc-shares-by-ship-type psc-per-detention-by-flag psc-codes"),
        ("psc_rules", {"by": "flag"}, "psc-network psc-support psc-levels"),
        ("psc_rules", {"stability": "year"}, "psc-network psc-stability"),
        ("psc_rules", {"rules": False}, "psc-support psc-levels"),
        ("psc_suggest", {"found": ["07105"], "evaluate": True}, "psc-evaluation"),
        ("accidents", {"method": "exact"}, "accidents-ranking accidents-causes accidents-weights"),
    ],
)
def test_a_result_that_was_not_stored_gives_its_own_page_and_figures(
    tmp_path, visit, command, options, figures
):
    source = {"psc": SYNTHETIC_INSPECTIONS, "accidents": SYNTHETIC_ACCIDENTS}.get(
        command.split("_")[0]
    ) or fiji_ais()
    with getattr(maritime_sql, command)(source, **options) as result:
        written = maritime_sql.report(
            result, html=tmp_path / "page.html", figures=tmp_path, figure_format="svg"
        )
        main, last = result.draw(), result.draw(figures.split()[-1])
    assert set(figures.split()) <= {path.stem for path in written.figures}
    assert words_in(main.svg) == words_in(written.figures[0].read_text(encoding="utf-8"))
    assert words_in(last._repr_svg_()) == words_in(
        (tmp_path / f"{last.name}.svg").read_text(encoding="utf-8")
    )
    page = visit(written.path, until="drawn")
    assert page.locator(".finding").count() == 1


@pytest.mark.parametrize("name", ["store.duckdb", "folder"])
def test_a_store_of_version_0_1_gives_the_whole_explorer(tmp_path, visit, name):
    with tarfile.open(ROOT / "tests/store/format_1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    written = maritime_sql.report(from_=tmp_path / name, html=tmp_path / "old.html")
    assert len(written.findings) == 6
    page = visit(written.path, until="drawn")
    for table in ("set", "group", "encounter", "trip"):
        page.evaluate(f"location.hash = '#{table}=1'")
        page.wait_for_selector(f"#{table} tr.chosen")
        assert page.locator("#explorer path.track").count() > 0
    # That version stored a longer rule's figures on an edge, so such edges are not drawn.
    (view,) = packs_of(written.path)["page"]["charts"]["psc-network"]["views"]
    assert all(edge["is_rule"] for edge in view["spec"]["data"][1]["values"])


def test_without_positions_a_set_has_its_meetings_and_a_note(tmp_path, visit):
    maritime_sql.cooccur(fiji_ais(), cell="1nmi", out=tmp_path)
    page = visit(maritime_sql.report(out=tmp_path).path, "#set=1")
    assert page.locator("#explorer path.dot").count() > 0 == page.locator("#explorer path.track").count()
    assert "No positions are stored" in page.inner_text("#explorer")


def test_synthetic_is_a_stored_fact_and_no_guess_from_a_name(tmp_path):
    named = shutil.copy(SYNTHETIC_INSPECTIONS, tmp_path / "synthetic_rope_carriers.csv")
    with named.open("a") as file:
        file.write("\n")
    for is_marked in (False, True):
        with maritime_sql.psc_profile(named, synthetic=is_marked) as result:
            assert ("Synthetic data" in words_in(result.draw().svg)) == is_marked


def test_a_list_of_detentions_is_marked_and_gives_no_detention_rate(tmp_path):
    detained = (
        duckdb.read_csv(SYNTHETIC_INSPECTIONS, all_varchar=True)
        .filter("CAST(detained AS BOOLEAN)")
        .to_arrow_table()
    )
    results = [maritime_sql.psc_profile(detained), maritime_sql.psc_rules(detained)]
    written = maritime_sql.report(results, html=tmp_path / "page.html", figures=tmp_path, figure_format="svg")
    assert all(
        "Detained ships only" in words_in(path.read_text(encoding="utf-8")) for path in written.figures
    )
    assert all(
        table["caveats"] == ["Detained ships only"]
        for table in packs_of(written.path)["page"]["tables"].values()
    )
    assert "psc-detentions" not in packs_of(written.path)["page"]["charts"]
    assert "ave_det" not in packs_of(written.path)["table psc-indicators"]


def test_results_that_are_older_than_their_input_are_marked_until_a_refresh(tmp_path):
    fixes = fiji_ais()
    maritime_sql.load_ais(fixes.slice(0, 800), out=tmp_path)
    maritime_sql.encounters(out=tmp_path)
    maritime_sql.load_ais(fixes.slice(800), out=tmp_path)
    for is_stale in (True, False):
        written = maritime_sql.report(out=tmp_path)
        tables = packs_of(written.path)["page"]["tables"]
        assert (tables["encounter"]["caveats"], tables["ship"]["caveats"]) == (["Out of date"] * is_stale, [])
        assert ("stale" in " ".join(written.summary), "stale" in text_of(written.path)) == (
            is_stale,
            is_stale,
        )
        assert sum(packs_of(written.path)["table ship"]["n_positions"]) == len(fixes)
        maritime_sql.refresh(out=tmp_path)


def test_a_selection_is_not_passed_off_as_all_results(fiji, tmp_path):
    with maritime_sql.encounters(from_=fiji, end="2024-03-02") as result:
        written = maritime_sql.report(result, html=tmp_path / "page.html")
    assert list(written.findings) == ["Encounters (a selection)"]
    assert "before 2024-03-02" in text_of(written.path)


def test_a_case_file_has_the_rows_of_its_ships_and_their_partners_tracks(fiji, tmp_path):
    (tmp_path / "watch.txt").write_text("520000011\n999999999\n")
    written = maritime_sql.report(
        out=fiji,
        html=tmp_path / "case.html",
        vessel=tmp_path / "watch.txt",
        figures=tmp_path,
        figure_format="svg",
    )
    packs = packs_of(written.path)
    assert packs["ships"]["id"] == ["520000011", "520000012"]
    assert (
        len(packs["table encounter"]["id"])
        == len(stored_rows(fiji, "encounters.encounters", "FROM t WHERE vessel_a = '520000011'"))
        > 0
    )
    assert "group" not in packs["page"]["tables"]
    assert packs["tracks"]["starts"][1] > 0 < packs["tracks"]["starts"][2] - packs["tracks"]["starts"][1]
    assert "999999999" in written.summary[0]
    assert "520000011" in words_in(written.figures[0].read_text(encoding="utf-8"))


def test_every_choice_of_every_figure_is_saved_under_its_own_name(sample, tmp_path):
    written = maritime_sql.report(
        out=sample, html=tmp_path / "page.html", figures=tmp_path, figure_format="svg", group=["2"]
    )
    texts = {path.stem: words_in(path.read_text(encoding="utf-8")) for path in written.figures}
    assert len(texts) == len(written.figures)
    settings = packs_of(written.path)["page"]
    assert {*settings["charts"], *settings["maps"]} <= set(texts)
    for name, chart in settings["charts"].items():
        for view in chart["views"] if len(chart["views"]) > 1 else ():
            assert view["label"] in texts[f"{name}-{view['choice']}"]
    assert "Hoboken" in texts["density"]
    (group,) = stored_rows(sample, "clusters.groups", "FROM t WHERE group_id = 2")
    assert all(member in texts["groups-map-group-2"] for member in group["members"])
    assert all(
        ("Synthetic data" in text) == name.startswith(("psc", "accidents")) for name, text in texts.items()
    )
    (first,) = stored_rows(sample, "accidents.ranking", "FROM t ORDER BY severity DESC, rank LIMIT 1")
    for text in (texts["accidents-ranking"], text_of(written.path)):
        assert f"mainly from {first['main_causes'][0]}" in text


def test_a_drawing_is_saved_as_png_and_an_unknown_one_is_refused(tmp_path):
    with maritime_sql.encounters(fiji_ais()) as result:
        result.draw().save(tmp_path / "map.png")
        with pytest.raises(maritime_sql.OptionError, match="It has encounters-map, encounters-timeline"):
            result.draw("network")
    content = (tmp_path / "map.png").read_bytes()
    assert content.startswith(b"\x89PNG")
    assert int.from_bytes(content[16:20]) >= 1200


def test_the_demo_prints_a_short_overview_and_commands_that_work(tmp_path, cli):
    lines = cli("demo", "--out", "my demo").stdout.splitlines()
    assert len(lines) <= 40
    assert "Events" in lines
    for line in lines[-2:]:
        assert cli(*shlex.split(line)[1:]).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "--out DIR or --db FILE"),
        (("--out", "nowhere"), "there is no folder nowhere"),
        (("--out", "."), "holds no results"),
        (("--out", "FIJI", "--html", "results.duckdb"), "not the name of an .html file"),
        (("--out", "FIJI", "--html", "new.html", "--itemset", "999"), "has no itemset_id 999"),
        (
            ("--out", "FIJI", "--html", "new.html", "--vessel", "Nemo"),
            "no ship with the id, IMO number or name",
        ),
        (("--out", "FIJI", "--group", "first"), "is not an id"),
        (("--out", "FIJI", "--tiles", "openstreetmap"), "is not a tile address"),
        (("--out", "FIJI", "--html", "results.duckdb/new.html"), "Cannot write"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(fiji, tmp_path, cli, arguments, message):
    (tmp_path / "results.duckdb").write_text("precious")
    assert message in cli("report", *(fiji if each == "FIJI" else each for each in arguments), code=2).stderr
    assert contents(tmp_path) == {tmp_path / "results.duckdb": b"precious"}

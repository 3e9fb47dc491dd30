"""A list of detentions is never taken for all inspections, nor pooled with them."""

import pytest

from maritime_sql import load_psc, psc_profile, psc_rules, psc_suggest
from maritime_sql.results.caveats import SENTENCES

HEADER = "id,detained,ship_type,codes"
LISTED = [f"D{n},yes,{'tug' if n < 5 else 'bulker'},07105;10111;15109" for n in range(30)]
# Two of twenty are detained, with 3 deficiencies each. Eight others have one.
FULL = [
    *(f"F{n},yes,bulker,07105;11101;15109" for n in range(2)),
    *(f"F{n},no,bulker,07105" for n in range(2, 10)),
    *(f"F{n},no,bulker," for n in range(10, 20)),
]


@pytest.fixture
def listed(file_of):
    return file_of(HEADER, *LISTED, name="listed.csv")


@pytest.fixture
def full(file_of):
    return file_of(HEADER, *FULL, name="full.csv")


def figures(result, value, columns):
    return result.profile.filter(f"value = '{value}'").select(columns).fetchall()[0]


@pytest.mark.parametrize("command", [load_psc, psc_profile, psc_rules, psc_suggest])
@pytest.mark.slow
def test_every_summary_and_printed_table_has_the_caveat(command, listed, full):
    for source, caveat, words in [
        (listed, "detained_only", "detained ships only"),
        ([listed, full], "mixed_detention_list", "mixed with full inspections"),
    ]:
        result = command(source)
        assert result.run.caveats == [caveat]
        assert result.summary.count(SENTENCES[caveat]) == 1
        assert {words in title for title, _ in result.previews()} == {True}
    assert command(full).run.caveats == []


def test_a_common_finding_is_not_said_to_be_common_on_all_ships(listed):
    ((_, printed),) = psc_suggest(listed).previews()
    assert set(printed.select("because").fetchall()) == {("common among detained ships",)}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.slow
def test_detention_figures_of_a_mix_count_full_inspections_only(listed, full, tmp_path, order):
    db = tmp_path / "psc.duckdb"
    for path in [listed, full][::order]:
        with load_psc(path, db=db) as loaded:
            said = " ".join(loaded.summary)
    assert "2 of 20 full inspections (10.0%)" in said
    columns = "inspections, detentions, ave_det, def_per_det, ave_def_detained, listed_detentions"
    for result in (psc_profile([listed, full]), psc_profile(db=db)):
        assert figures(result, "all", columns) == (50, 2, 0.1, 7, 3, 30)
        assert figures(result, "tugboat", "ave_det, det") == (None, None)
        assert figures(result, "full inspections", "ave_def") == (0.7,)
        assert result.run.caveats == ["mixed_detention_list"]


@pytest.mark.slow
def test_rules_for_detention_leave_the_list_out(listed, full):
    options = {"target": "detained", "min_count": 1}
    assert (
        psc_rules([listed, full], **options).rules.fetchall()
        == psc_rules(full, **options).rules.fetchall()
        != []
    )
    assert "ships that were released" in " ".join(psc_rules(listed, **options).summary)


def test_a_detention_that_a_full_file_has_too_is_a_full_inspection(file_of, full):
    again = file_of(HEADER, *LISTED, *FULL[:2], name="again.csv")
    assert figures(psc_profile([again, full]), "all", "detentions, listed_detentions") == (2, 30)


@pytest.mark.slow
def test_the_option_overrules_the_guess(file_of, listed, full):
    pooled = psc_profile([listed, full], detention_list=False)
    assert (figures(pooled, "all", "ave_det"), pooled.run.caveats) == ((32 / 50,), [])
    unmarked = file_of("id,code", "1,07105")
    assert psc_rules(unmarked, detention_list=True).run.caveats == ["detained_only"]


def test_a_quiet_day_with_one_detention_is_no_list(file_of, full):
    assert psc_profile([file_of(HEADER, LISTED[0]), full]).run.caveats == []


def test_the_mark_survives_an_export(listed, full):
    exported = load_psc([listed, full]).inspections.to_arrow_table()
    assert figures(psc_profile(exported), "all", "ave_def, ave_det") == (104 / 50, 0.1)


@pytest.mark.slow
def test_the_real_list_and_the_real_inspections(shared):
    files = sorted((shared / "data" / "psc").glob("tokyo_mou_*.csv"))
    assert figures(psc_profile(files), "all", "inspections, ave_det") == (235, 1 / 77)


def test_files_that_are_split_by_outcome_are_one_data_set(file_of, listed):
    released = file_of(HEADER, *(f"R{n},no,bulker," for n in range(570)))
    result = psc_profile([listed, released])
    assert (figures(result, "all", "ave_det"), result.run.caveats) == ((0.05,), [])

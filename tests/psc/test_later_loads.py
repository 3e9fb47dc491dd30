"""Several files and loads: ids that restart are never fused, and a correction is never merged in silence."""

import pytest

from maritime_sql import InputError, load_psc

RESTARTS = {
    "dates": (
        "id,date,code",
        ["1,2020-01-13,07105", "2,2020-01-14,01101"],
        ["1,2020-02-13,10111", "2,2020-02-14,"],
    ),
    "ports": ("id,port,code", ["7,Hull,07105", "8,Hull,01101"], ["7,Vigo,10111", "8,Vigo,"]),
    "ships": ("id,imo,code", ["7,9074729,07105", "8,9176187,"], ["7,9176187,10111", "8,9074729,01101"]),
    "one ship": (
        "id,imo,date,code",
        ["1,9074729,2020-01-13,07105", "2,9074729,2020-01-30,"],
        ["1,9074729,2020-03-13,10111", "2,9074729,2020-04-14,01101"],
    ),
    "only codes": ("id,codes", ["1,07105;10111", "2,"], ["1,01101", "2,"]),
}
HEADER = "id,date,flag,detained,codes"
FIRST = ["A,2020-01-13,Malta,no,07105;10111", "B,2020-01-14,Malta,no,11101"]


def codes_of(result):
    return " ".join(
        f"{key}:{code}" for key, code in result.deficiencies.select("inspection_id, code").fetchall()
    )


@pytest.mark.parametrize("kind", RESTARTS)
@pytest.mark.slow
def test_ids_that_restart(file_of, tmp_path, kind):
    header, *months = RESTARTS[kind]
    files = [
        file_of(header, *rows, name=f"{name}.csv") for name, rows in zip(("jan", "feb"), months, strict=True)
    ]
    with pytest.raises(InputError, match=r"feb\.csv.*jan\.csv.*per-file"):
        load_psc(files)
    together = load_psc(files, ids="per-file")
    assert (len(together.inspections.fetchall()), len(together.deficiencies.fetchall())) == (4, 3)

    load_psc(files[0], out=tmp_path / "fused").close()
    with pytest.raises(InputError, match=r"per-file.*update"):
        load_psc(files[1], out=tmp_path / "fused")
    for path in [*files, files[0]]:
        with load_psc(path, ids="per-file", out=tmp_path / "apart") as result:
            stored = result.inspections.fetchall(), codes_of(result)
    assert stored == (together.inspections.fetchall(), codes_of(together))


@pytest.mark.slow
def test_one_inspection_may_be_split_over_files(file_of):
    dated = [
        file_of("id,date,code", f"1,2020-01-13,{code}", name=f"{code}.csv") for code in ("07105", "10111")
    ]
    bare = [file_of("id,code", f"1,{code}", name=f"bare{code}.csv") for code in ("07105", "10111")]
    assert codes_of(load_psc(dated)) == codes_of(load_psc(bare, ids="shared")) == "1:07105 1:10111"


@pytest.mark.parametrize("store", ["db", "out"])
@pytest.mark.parametrize(
    ("corrected", "codes"),
    [
        ("A,2020-01-13,Malta,no,07106;10111", "A:07106 A:10111 B:11101"),
        ("A,2020-01-13,Malta,no,07105", "A:07105 B:11101"),
        ("A,2020-01-13,Malta,no,", "B:11101"),
        ("A,2020-01-13,Malta,yes,07105;10111", "A:07105 A:10111 B:11101"),
        ("A,2020-01-13,Cyprus,no,07105;10111", "A:07105 A:10111 B:11101"),
    ],
)
@pytest.mark.slow
def test_a_correction_is_reported_and_then_applied(file_of, tmp_path, store, corrected, codes):
    place = {store: tmp_path / "store"}
    with load_psc(file_of(HEADER, *FIRST, name="first.csv"), **place) as result:
        before = result.inspections.fetchall(), codes_of(result)
    correction = file_of(HEADER, corrected)
    with load_psc(correction, **place) as result:
        assert (result.inspections.fetchall(), codes_of(result)) == before
        assert "1 inspection, such as A, and the stored version was kept. --update" in " ".join(
            result.summary
        )
    expected = load_psc(file_of(HEADER, corrected, FIRST[1], name="right.csv")).inspections.fetchall()
    with load_psc(correction, update=True, **place) as result:
        assert (result.inspections.fetchall(), codes_of(result)) == (expected, codes)


@pytest.mark.slow
def test_replace_removes_earlier_loads(file_of, tmp_path):
    load_psc(file_of(HEADER, *FIRST, name="first.csv"), out=tmp_path / "store").close()
    assert (
        codes_of(load_psc(file_of("id,code", "Z,01101"), out=tmp_path / "store", replace=True)) == "Z:01101"
    )


@pytest.mark.slow
def test_codes_may_follow_their_counts(file_of, tmp_path):
    load_psc(
        file_of("id,deficiencies", "A,3", "B,2", "C,0", name="counts.csv"), out=tmp_path / "store"
    ).close()
    result = load_psc(file_of("id,code", "A,07105", "A,10111"), out=tmp_path / "store")
    assert codes_of(result) == "A:07105 A:10111"
    assert result.inspections.select("n_deficiencies").fetchall() == [(2,), (2,), (0,)]

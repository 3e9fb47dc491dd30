"""`vessel` and `vessel_timeline`, on a story whose entries are known."""

import pyarrow
import pytest

import maritime_sql
from maritime_sql import InputError, vessel
from tests.tracks.sailing import at, moved, ports_file, rows_of
from tests.voyages import voyage

NAMES = {219000001: ("ALBA", 9074729), 219000002: ("Sea Star", None), 219000003: ("FAR AWAY", None)}


def positions(rows, names=NAMES):
    columns = ("mmsi", "ts", "lon", "lat", "name", "imo")
    return pyarrow.Table.from_pylist(
        [dict(zip(columns, (*row, *names[row[0]]), strict=True)) for row in rows]
    )


@pytest.fixture(scope="module", params=["db", "out"])
def store(request, tmp_path_factory):
    """ALBA lies in port, sails out, meets Sea Star, and falls silent. Later she is detained."""
    folder = tmp_path_factory.mktemp("vessel")
    where = {request.param: folder / "maritime"}
    rows = voyage(219000001, [(2, 0), (3, 10), (3, 0), (1, 10), (13, 1, "silent"), (1, 10)])
    rows += voyage(219000002, [(3, 0), (20, -2.5)], start_min=300, east_m=30 * 1852, north_m=100)
    rows += voyage(219000003, [(5, 10)], north_m=900_000)
    (folder / "psc.csv").write_text(
        "inspection_id,date,imo,ship_name,port,detained,codes\n"
        "A,2024-04-01,9074729,ALBA,Quay,yes,07105;10111\nB,2024-04-02,9176187,ONLY INSPECTED,Quay,no,07105\n"
    )
    maritime_sql.load_ais(positions(rows), **where).close()
    maritime_sql.load_ports(ports_file(folder, Quay=moved(0)), **where).close()
    maritime_sql.load_psc(folder / "psc.csv", **where).close()
    for analysis in (maritime_sql.trips, maritime_sql.encounters, maritime_sql.events):
        analysis(**where).close()
    return where


@pytest.mark.parametrize("ship", [219000001, "IMO 9074729", "alba"])
def test_a_ship_is_found_by_any_of_its_names(store, ship):
    result = vessel(ship, **store)
    assert rows_of(result.identities, "vessel_id, name") == [("219000001", "ALBA")]
    assert rows_of(result.timeline.filter("kind <> 'inspection'"), "kind, start_ts") == [
        ("port call", at(0)),
        ("trip", pytest.approx(at(120), abs=at(10) - at(0))),
        ("encounter", at(300)),
        ("loitering", at(300)),
        ("gap", at(540)),
        ("trip", at(1320)),
    ]
    assert rows_of(result.partners, "partner_id, name, encounters, leads") == [
        ("219000002", "Sea Star", 1, 1)
    ]
    assert rows_of(result.inspections, "detained, deficiency_codes") == [(True, ["07105", "10111"])]
    in_sql = maritime_sql.sql(f"FROM vessel_timeline('{ship}')", **store)
    assert in_sql.fetchall() == result.timeline.fetchall()


def test_a_ship_that_only_inspections_know(store):
    timeline = vessel("only inspected", **store).timeline
    assert rows_of(timeline, "vessel_id, description") == [("IMO 9176187", "Inspected at Quay: 1 deficiency")]


def test_an_unknown_ship_is_an_error_unless_another_was_found(store):
    with pytest.raises(InputError, match="name Nemo"):
        vessel("Nemo", **store)
    assert "No ship in the store has the id or name Nemo." in vessel(["Nemo", "alba"], **store).summary


def test_the_command_prints_and_changes_nothing(cli, store):
    ((flag, path),) = store.items()

    def contents():
        return {file: file.read_bytes() for file in path.parent.rglob("*") if file.is_file()}

    before = contents()
    printed = cli("vessel", "ALBA", f"--{flag}", path, "--end", "2024-03-02").stdout
    assert "With Sea Star (219000002)" in printed
    assert "Inspected" not in printed and "Wrote" not in printed
    assert contents() == before


@pytest.mark.slow
def test_a_name_finds_only_the_time_in_which_its_hull_had_the_id(tmp_path):
    for start_min, hull in ((0, ("ALBA", 9074729)), (100_000, ("BRISA", 9176187))):
        rows = voyage(219000001, [(2, 10)], start_min=start_min)
        maritime_sql.load_ais(positions(rows, {219000001: hull}), out=tmp_path).close()
    maritime_sql.trips(out=tmp_path).close()
    assert rows_of(vessel("BRISA", out=tmp_path).timeline, "start_ts") == [(at(100_000),)]
    assert len(vessel(219000001, out=tmp_path).timeline.fetchall()) == 2

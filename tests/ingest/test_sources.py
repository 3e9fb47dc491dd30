"""Folders, archives, formats that are not read, many small files, and queries."""

import gzip
import io
import os
import random
import tarfile

import duckdb
import pytest

import maritime_sql
from maritime_sql import InputError

HEADER = "mmsi,ts,lon,lat\n"


def fixes(ship, minutes=(1,)):
    return HEADER + "".join(f"{ship},2024-02-01 10:{m:02},10.{3 * m:03},55\n" for m in minutes)


def ships(source, **options):
    with maritime_sql.load_ais(source, **options) as result:
        found = result.positions.select("CAST(vessel_id AS INTEGER)").distinct().fetchall()
        return sorted(ship for (ship,) in found), " ".join(result.summary)


def test_a_folder_gives_every_data_file_and_names_the_others(write, tmp_path):
    names = ["in/licensed.csv", "in/_late/_a.csv", "in/readme_ships.csv", "in/a\\b[1].csv", "elsewhere/a"]
    for ship, name in enumerate([*names, "in/" + os.fsdecode(b"s\xf8r.csv")], 1):
        write(fixes(ship), name)
    for name in ("README.txt", "_SUCCESS", ".hidden/a.csv", "_temporary/a.csv", "b.csv.crdownload"):
        write(fixes(99), f"in/{name}")
    for name, target in {"linked": "../elsewhere", "again": ".", "lost": "nowhere", "loop": "loop"}.items():
        (tmp_path / "in" / name).symlink_to(target)
    found, summary = ships(tmp_path / "in")
    assert found == [1, 2, 3, 4, 5, 6]
    assert all(
        name in summary for name in ("README.txt", ".hidden", "_temporary", "crdownload", "lost (broken")
    )


@pytest.mark.parametrize("out", ["in/results", "in"])
@pytest.mark.parametrize("source", ["in", "in/**/*"])
@pytest.mark.slow
def test_a_run_does_not_read_its_own_output(source, out, write, tmp_path):
    write(fixes(1, range(9)), "in/a.csv")
    for _ in range(2):
        with maritime_sql.trips(f"{tmp_path}/{source}", ports="none", out=tmp_path / out) as result:
            assert "Read 9 rows: 9 kept, 0 rejected." in result.summary
    assert ships(tmp_path / "in")[0] == [1]
    assert ships(f"{tmp_path}/{out}/*/positions.parquet")[0] == [1]


@pytest.mark.parametrize("source", ["table", "table/*/*.csv"])
def test_a_delta_table_is_refused(source, write, tmp_path):
    write(fixes(1), "table/day=1/a.csv")
    write("{}", "table/_delta_log/0.json")
    with pytest.raises(InputError, match="Delta Lake"):
        ships(f"{tmp_path}/{source}")


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_hive_values_are_unescaped(ending, tmp_path):
    rows = (
        "SELECT unnest([1, 2]) AS mmsi, 1.7e9 AS ts, 1 AS lon, 2 AS lat, unnest(['A/S Ø 5%', NULL]) AS name"
    )
    duckdb.execute(f"COPY ({rows}) TO '{tmp_path / 'in'}' (FORMAT {ending}, PARTITION_BY (name))")
    with maritime_sql.load_ais(tmp_path / "in") as result:
        assert result.vessels.select("name").fetchall() == [("A/S Ø 5%",), (None,)]


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:xz"])
def test_a_tar_archive(mode, write):
    packed = io.BytesIO()
    members = {"./a/1.csv": fixes(1).encode(), "2.csv.gz": gzip.compress(fixes(2).encode()), "README": b"x"}
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    found, summary = ships(write(packed.getvalue()))
    assert found == [1, 2] and "README (not data)" in summary


@pytest.mark.parametrize(
    ("start", "name"),
    [
        (b"7z\xbc\xaf\x27\x1c", "7-Zip"),
        (b"\x04\x22\x4d\x18", "LZ4"),
        (b"SQLite format 3\0", "GeoPackage"),
        (b'<?xml version="1.0"?>\n<a>', "XML"),
        (b"<positions>\n <position>", "XML"),
        (b"\xa7\xa7", "binary file"),
    ],
)
def test_an_unsupported_format_is_named(start, name, write):
    with pytest.raises(InputError, match=name) as caught:
        ships(write(start + random.Random(0).randbytes(999)))
    assert "encoding" not in str(caught.value)


@pytest.mark.parametrize("n_files", [3, 40])
def test_small_files_read_together_keep_their_names_and_lines(n_files, write, tmp_path):
    rng, expected = random.Random(n_files), []
    for ship in range(1, n_files + 1):
        n_rows = rng.randrange(2, 6)
        content = (
            fixes(ship, range(n_rows))
            + f"{ship},2024-02-01 11:00,{200 + ship},55"
            + rng.choice(["", "\n", "\n\n"])
        )
        path = write(content.replace("\n", rng.choice(["\n", "\r\n"])), f"in/name=N{ship}/a.csv")
        expected.append((str(path), n_rows + 2, f"{ship},2024-02-01 11:00,{200 + ship},55"))
    write(HEADER, "in/name=none/a.csv")
    with maritime_sql.load_ais(tmp_path / "in") as result:
        assert result.rejects.select("file, row_number, row_text").fetchall() == sorted(expected)
        assert result.vessels.select("name").fetchall() == [(f"N{ship}",) for ship in range(1, n_files + 1)]


def test_many_small_parquet_files(tmp_path):
    for ship in range(25):
        row = f"SELECT {ship} AS mmsi, 1.7e9 AS ts, {ship * 10}.0 AS lon, 2 AS lat"
        duckdb.sql(row).to_parquet(str(tmp_path / f"{ship}.parquet"))
    with maritime_sql.load_ais(tmp_path) as result:
        assert len(result.positions.fetchall()) == 19
        assert result.rejects.select("file").fetchall() == [
            (f"{tmp_path}/{ship}.parquet",) for ship in range(19, 25)
        ]


def test_files_that_differ_only_at_their_ends_are_not_copies(write, tmp_path):
    for ship in (1, 2, 3):
        write(fixes(9, range(60)) * 3 + fixes(min(ship, 2)), f"in/{ship}.csv")
    found, summary = ships(tmp_path / "in")
    assert found == [1, 2, 9] and "3.csv (a copy of" in summary


@pytest.mark.parametrize(
    ("content", "delimiter"),
    [
        ("mmsi ts note lon lat\n1 1700000000  10 55\n2 1700000000 x 10 55\n", None),
        ("mmsi  ts          lon  lat\n1     1700000000  10   55\n22    1700000000  10   55\n", None),
        ("mmsi ts lon lat note\n1 1700000000 10 55 a,b,c,d\n2 1700000000 10 55 a,b\n", " "),
        ("mmsi~ts~lon~lat\n1~1700000000~10,0~55,0\n2~1700000000~10,0~55,0\n", "~"),
    ],
)
def test_delimiters(content, delimiter, write, positions):
    assert positions(write(content), "lon, lat", delimiter=delimiter) == [(10, 55)] * 2


def test_two_spaces_without_a_header_are_not_guessed(write, positions):
    path = write("1700000000 7  10 55\n1700000060 7  10 55\n")
    columns = ["ts=column1", "vessel_id=column2", "lon=column4"]
    with pytest.raises(InputError, match="delimiter"):
        positions(path)
    assert positions(path, "lon", delimiter=" ", column=[*columns, "lat=column5"]) == [(10,)] * 2
    assert positions(path, "lon", delimiter="spaces", column=[*columns, "lat=column3"]) == [(55,)] * 2


@pytest.mark.parametrize("kind", ["db", "out"])
@pytest.mark.slow
def test_a_query_reads_the_store(kind, write, tmp_path, cli):
    maritime_sql.load_ais(
        [write(fixes(n, range(9)), f"{n}.csv") for n in (1, 2)], **{kind: tmp_path / "s"}
    ).close()
    query = "SELECT * FROM ais.positions WHERE vessel_id = '000000002'; "
    assert "Read 9 rows" in cli("trips", query, "--ports", "none", f"--{kind}", tmp_path / "s").stdout
    with maritime_sql.trips(query, ports="none", from_=tmp_path / "s") as result:
        assert result.trips.select("vessel_id").fetchall() == [("000000002",)]


def test_a_query_reads_files_and_changes_nothing(write):
    path = write(fixes(1, range(9)))
    assert ships(f"FROM '{path}' SELECT * REPLACE (mmsi + 1 AS mmsi)")[0] == [2]
    for query, cause in (("SELECT 1; DROP TABLE x", "one SELECT"), ("SELECT * FROM nowhere", "nowhere")):
        with pytest.raises(InputError, match=cause):
            ships(query)


def test_a_polars_lazy_frame(write):
    polars = pytest.importorskip("polars")
    lazy = polars.scan_csv([write(fixes(ship), f"{ship}.csv") for ship in (1, 2)])
    assert ships(lazy.filter(polars.col("mmsi") == 2))[0] == [2]

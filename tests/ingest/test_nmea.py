"""Raw NMEA, made by pyais's encoder."""

import random
from functools import reduce
from operator import xor

import pytest

import maritime_sql
from maritime_sql.ingest import text

pyais = pytest.importorskip("pyais")
NOON_S = 1_706_788_800


def summed(body):
    return f"{body}*{reduce(xor, body.encode()):02X}"


def report(mmsi, **more):
    return pyais.encode_dict({"type": 1, "mmsi": mmsi, "lon": 10.5, "lat": 55.25} | more)[0]


def static(mmsi, name):
    said = {"type": 5, "mmsi": mmsi, "shipname": name, "imo": 9000001, "ship_type": 30}
    return pyais.encode_dict(said)


def test_each_way_of_giving_the_time(write, positions):
    lines = [
        f"\\{summed(f's:x,c:{NOON_S}')}\\{report(1)}",
        f"{report(2)},{NOON_S}000",
        f"{report(3)},r003669945,{NOON_S}",
        "$" + summed("PGHP,1,2024,2,1,12,0,0,0,219,,2190067,1,62"),
        report(4),
        f"2024-02-01T13:00:00+01:00 {report(5)}",
    ]
    expected = [(f"{mmsi:09}", "2024-02-01 12:00:00", 10.5, 55.25) for mmsi in range(1, 6)]
    assert positions(write("\r\n".join(lines))) == expected


def test_damage_is_rejected_and_time_is_never_borrowed(write):
    timed = f"{report(1, speed=102.3, course=360, heading=511)},{NOON_S}"
    lines = [
        *[timed] * 9,
        report(2),
        timed.replace(",A,1", ",A,2"),
        f"\\c:{NOON_S}*00\\{report(3)}",
        static(4, "LOST")[0],
        "\xff\x00 noise",
        f"{report(5, lon=181, lat=91)},{NOON_S}",
        "!" + summed(f"AIVDM,1,1,,A,{report(6).split(',')[5][:17]},0") + f",{NOON_S}",
    ]
    with maritime_sql.load_ais(write("\n".join(lines).encode("latin-1"))) as result:
        assert result.positions.select("sog, cog, heading").fetchall() == [(None, None, None)] * 9
        assert result.rejects.select("row_number, reason").fetchall() == [
            (10, "no time"),
            (11, "bad checksum"),
            (12, "bad checksum"),
            (13, "incomplete message"),
            (14, "not a sentence"),
            (15, "position not available"),
            (16, "undecodable message"),
        ]


@pytest.mark.parametrize("threads", [1, 5])
def test_interleaved_parts_across_workers(threads, write, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 700)
    rng, lines = random.Random(0), []
    for ship in range(1, 61, 2):
        pairs = [enumerate(static(each, f"SHIP {each}"), 1) for each in (ship, ship + 1)]
        for parts in zip(*pairs, strict=True):
            for group, (part, sentence) in enumerate(parts, ship):
                lines.append(f"\\{summed(f'g:{part}-2-{group},c:{NOON_S}')}\\{sentence}")
                lines += [f"{report(group)},{NOON_S + len(lines)}"] * rng.randrange(2)
    reports = len(lines) - 120
    with maritime_sql.load_ais(write("\n".join(lines)), threads=threads) as result:
        assert f"Read {reports + 60} rows: {reports} kept, 60 rejected (60 no position)." in result.summary
        assert result.vessels.select("name, imo, ship_type").fetchall() == [
            (f"SHIP {ship}", "9000001", "Fishing") for ship in range(1, 61)
        ]


@pytest.mark.parametrize(
    "content",
    [
        "[2024-02-01 12:00:00] {}",
        "2024-02-01 12:00:00,000 INFO receiver: {}",
        "01.02.2024 13:00:00+01:00;{}",
        f"\\{summed('s:a')}\\\\{summed(f'c:{NOON_S}')}\\{{}}",
        f"2024-03-03 03:03:03 \\{summed(f'c:{NOON_S}')}\\{{}}",
        "{} ( MSG: 1, MMSI: 219000001, timestamp: 20240201120000)",
        'station,Time (UTC+1),raw\nx,2024-02-01 13:00,"{}"',
        "date\ttime\tsentence\n2024-02-01\t12:00\t{}",
        '{{"rxtime": "20240201120000", "nmea": ["{}"]}}',
    ],
)
def test_a_time_beside_the_sentence_or_in_another_column(content, write, positions):
    assert positions(write(content.format(report(1)))) == [("000000001", "2024-02-01 12:00:00", 10.5, 55.25)]


def test_rejects_from_a_column_name_the_row_of_the_table(write):
    cells = [" ".join(static(1, "ANNA")), report(1), "lost", report(1), report(2)]
    path = write("ts,raw\n" + "".join(f'{NOON_S},"{cell}"\n' for cell in cells))
    with maritime_sql.load_ais(path) as result:
        assert result.rejects.select("row_number, reason").fetchall() == [
            (2, "no position"),
            (4, "not a sentence"),
        ]
        assert result.vessels.select("name").fetchall() == [("ANNA",), (None,)]


def test_status_and_voyage_details(write):
    voyage = {"type": 5, "mmsi": 1, "to_bow": 80, "to_stern": 20, "draught": 6.5, "destination": "OSLO"}
    sentences = [
        *pyais.encode_dict(voyage),
        report(1, status=7),
        report(1, type=27, speed=63),
        report(2, type=4),
    ]
    with maritime_sql.load_ais(write("".join(f"{each},{NOON_S}\n" for each in sentences))) as result:
        assert result.positions.select("sog, station_type").fetchall() == [
            (0, None),
            (None, None),
            (None, "base station"),
        ]
        assert result.positions.select("status").fetchall()[0] == ("engaged in fishing",)
        assert result.vessels.select("length_m, draught_m, destination").fetchall()[0] == (100, 6.5, "OSLO")

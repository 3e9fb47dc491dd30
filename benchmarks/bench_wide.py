"""Every command and stored macro, on the demo sample and with seeds and thresholds that nothing was tuned to.

A cell has the command line's seconds (to Parquet), Python's (to a database), a plain scan's, and the command
line's peak memory. The rows in the folder must equal those in the database. A macro's cell has the seconds of
`maritime-sql sql` on the folder, of a bare DuckDB client on the database, and of a scan of the positions.
"""

import shutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import duckdb

from benchmarks.bench_psc import synthetic
from benchmarks.harness import (
    DATA,
    PEERS,
    ROOT,
    SHARED,
    check_equal,
    digest,
    ours,
    python,
    row,
    scaled_ais,
    timed,
)
from benchmarks.peers.accidents_planted import planted
from maritime_sql import samples

WORK = DATA / "wide"
PORTS = ROOT / "maritime_sql/reference/world_port_index.parquet"


class Inputs(NamedTuple):
    ais: Path
    psc: Path
    accidents: Path
    weights: Path | str


@cache
def sizes() -> dict[str, Inputs]:
    small, large = planted(DATA, 7, 3_000, 3, 19), planted(DATA, 8, 100_000, 3, 29)
    return {
        "sample": Inputs(
            samples.NEW_YORK_AIS, samples.SYNTHETIC_INSPECTIONS, samples.SYNTHETIC_ACCIDENTS, "brm"
        ),
        "small": Inputs(scaled_ais(2, 1, 23), synthetic(20_000, 11), small.accidents, small.weights),
        "large": Inputs(SHARED / "data/ais/brest.parquet", synthetic(2_000_000, 13), *large[:2]),
    }


def commands(inputs: Inputs, out: Path) -> Iterator[tuple[str, object, dict[str, object]]]:
    yield "load ports", PORTS, {}
    for name in ("load ais", "trips", "cooccur"):
        yield name, inputs.ais, {}
    yield "clusters", inputs.ais, {"min_size": 3, "distance": "1km"}
    yield "encounters", inputs.ais, {"port_distance": "1km", "shore_distance": "0"}
    yield "events", inputs.ais, {"min_gap": "6h"}
    for name in ("load psc", "psc profile", "psc rules"):
        yield name, inputs.psc, {}
    yield "psc suggest", inputs.psc, {"ship_type": "bulk carrier", "found": "07105"}
    columns = ["transaction=inspection_id", "item=code"]
    yield "rules", out / "psc/deficiencies.parquet", {"column": columns, "min_support": 0.002}
    yield "load accidents", inputs.accidents, {}
    yield "accidents", inputs.accidents, {"weights": str(inputs.weights)}


MACROS = {
    "distance_m": "SELECT vessel_id FROM ais.positions WHERE distance_m(lon, lat, -74.04, 40.69) < 500",
    "cell_of": "SELECT cell_centre(cell_of(lon, lat)) AS centre, count(*) FROM ais.positions GROUP BY 1",
    "instance_sets": "FROM instance_sets('ais.positions', side_m := 700)",
    "companions": "FROM companions((SELECT min(vessel_id) FROM cooccur.ships))",
    "itemset_instances": "FROM itemset_instances(1)",
    "groups_at": "FROM groups_at((SELECT max(start_ts) FROM clusters.groups))",
    "group_companions": "FROM group_companions((SELECT min(vessel_id) FROM clusters.group_members))",
    "deficiency_category": "SELECT deficiency_category_name(code), count(*) FROM psc.deficiencies GROUP BY 1",
    "inspections_in_ais": "FROM inspections_in_ais()",
    "vessel_timeline": "FROM vessel_timeline((SELECT min(vessel_id) FROM ais.vessels))",
    "trip_lines": "SELECT trip_id, md5(geometry) FROM trip_lines",
    "group_lines": "SELECT group_id, md5(geometry) FROM group_lines",
    "encounter_points": "SELECT encounter_id, md5(geometry) FROM encounter_points",
}


def cell(first: list[object], second: list[object], source: object) -> str:
    timings = [timed(command) for command in (first, second, python(PEERS / "scan.py", source))]
    return f"{' / '.join(f'{each.seconds:.2f}' for each in timings)}, {timings[0].peak_mb:,.0f} MB"


def flags(options: dict[str, object]) -> list[str]:
    lists = {name: value if isinstance(value, list) else [value] for name, value in options.items()}
    return [f"--{name.replace('_', '-')}={value}" for name, values in lists.items() for value in values]


def cells(size: str, inputs: Inputs) -> Iterator[tuple[str, str]]:
    out, db = WORK / size, str(WORK / f"{size}.duckdb")
    for name, source, options in commands(inputs, out):
        call = f"maritime_sql.{name.replace(' ', '_')}({str(source)!r}, db={db!r}, **{options})"
        command = ours(*name.split(), source, *flags(options), "--out", out)
        yield name, cell(command, python("-c", f"import maritime_sql; {call}"), source)
    with duckdb.connect(db, read_only=True) as stored:
        for path in out.glob("*/*.parquet"):
            check_equal(path, digest(f"'{path}'"), digest(f"{path.parent.name}.{path.stem}", stored))

    call = f"import maritime_sql; maritime_sql.report(db={db!r})"
    yield "report", cell(ours("report", "--out", out), python("-c", call), inputs.ais)
    exported, copied = WORK / "exported.parquet", WORK / "copied.parquet"
    for name, query in MACROS.items():
        bare = f"import duckdb; duckdb.connect({db!r}).sql({query!r}).to_parquet({str(copied)!r})"
        command = ours("sql", query, "--out", out, "--export", exported, "--quiet")
        yield name, cell(command, python("-c", bare), inputs.ais)
        check_equal(name, digest(f"'{exported}'"), digest(f"'{copied}'"))


def everything() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir()
    by_size = [dict(cells(size, inputs)) for size, inputs in sizes().items()]
    for name in by_size[0]:
        row(f"`{name}`", *(each[name] for each in by_size))
    row("`demo`", timed(ours("demo", "--out", WORK / "demo")), "", "")


JOBS = {"everything": everything}

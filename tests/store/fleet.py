"""Synthetic AIS with every kind of result, and ways to compare stores."""

import math
import random
import warnings
from datetime import datetime, timedelta

import pyarrow

import maritime_sql

T0 = datetime(2024, 3, 1)
STEP_S = 600
DEGREE_M = 111_195
# Ponta Delgada, Vila do Porto and Horta in the Azores, which the World Port Index lists.
QUAYS = [(-25.665, 37.735), (-25.15, 36.945), (-28.625, 38.53)]
AT_SEA = [(-26.3, 37.2), (-24.6, 37.4), (-27.0, 37.7)]


def fleet(days, seed=0, quays=QUAYS, parties=3):
    """Rows (mmsi, ts, lon, lat) of parties of ships that sail, call, meet at sea, fall silent and part."""
    rng, rows = random.Random(seed), []
    for party in range(parties):
        route = _route(rng, days, quays)
        for member in range(3):
            mmsi, is_silent, is_away = 204_000_001 + 10 * party + member, False, 0.0
            for tick, (lon, lat) in enumerate(route):
                is_silent = rng.random() < (0.97 if is_silent else 0.003)
                if member == 2:  # This one strays for some hours, once a day.
                    is_away = max(0.0, math.sin(tick / 23 + party) - 0.6)
                spike = 0.9 if rng.random() < 0.003 else 0
                if not is_silent:
                    ts = T0 + timedelta(seconds=tick * STEP_S + 7 * member)
                    rows.append(
                        (mmsi, ts, round(lon + spike, 5), round(lat + member * 0.001 + is_away * 0.1, 5))
                    )
    return sorted(rows, key=lambda row: (row[1], row[0]))


def _route(rng, days, quays):
    route = [rng.choice(quays)]
    while len(route) < days * 86_400 // STEP_S:
        start, goal = route[-1], rng.choice(quays + AT_SEA)
        ticks = round(math.dist(start, goal) * DEGREE_M / (6 * STEP_S))
        route += [
            tuple(a + (b - a) * n / ticks for a, b in zip(start, goal, strict=True))
            for n in range(1, ticks + 1)
        ]
        route += [goal] * rng.randrange(18, 60)
    return route[: days * 86_400 // STEP_S]


def table(rows, first_day=-math.inf, end_day=math.inf):
    kept = [row for row in rows if first_day <= (row[1] - T0) / timedelta(days=1) < end_day]
    schema = pyarrow.schema(
        {"mmsi": "int32", "ts": pyarrow.timestamp("us"), "lon": "double", "lat": "double"}
    )
    return pyarrow.Table.from_pylist([dict(zip(schema.names, row, strict=True)) for row in kept], schema)


def call(command, source=None, **options):
    """Run a command, and return its summary as one text."""
    with getattr(maritime_sql, command)(source, **options) as result:
        return " ".join(result.summary)


def ask(query, place):
    with warnings.catch_warnings(action="ignore"):  # Results may be stale on purpose.
        return maritime_sql.sql(query, **place).fetchall()


def contents(place, *schemas):
    """Every row of every table in these schemas."""
    listed = "SELECT table_schema || '.' || table_name FROM information_schema.tables "
    listed += "WHERE table_catalog <> 'temp' AND table_schema IN"
    names = sorted(name for (name,) in ask(f"{listed} ({', '.join(map(repr, schemas))})", place))
    return {name: ask(f"FROM {name} ORDER BY ALL", place) for name in names}


def files_in(path):
    return {file: file.read_bytes() for file in [path, *path.rglob("*")] if file.is_file()}

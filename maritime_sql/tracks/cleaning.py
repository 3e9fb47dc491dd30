"""From AIS positions to tracks that can be trusted.

The positions are sorted once. One pass over them finds the few conflicts, Python judges the fixes around
those, and a second pass links each fix that stays to the one before it.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.options.cleaning import CleaningConfig
from maritime_sql.tracks.transmitters import OUTLIER, Association, Fix, Limits, Piece
from maritime_sql.units import DEGREE_M, KNOT_M_PER_S

_SCATTER_M = 50.0
_KINKS = {
    "max_m_per_s2": 1.0,  # Fast ferries turn and stop within this.
    "scatter_m": _SCATTER_M,  # GPS scatter at a berth is no acceleration.
    "scatter_deg": _SCATTER_M / DEGREE_M,
}
_KINK_S = 60
"""Over longer segments, every possible speed is also a possible acceleration."""
_PIECE_M = 200.0
_LONGEST_PIECE_S = 300
_FEW_OUTLIERS = 2000
_FIXES_IN_SHARE = 250_000
BEFORE_ANY_TIME_S = -(2**60)

LastSeen = dict[int, dict[int, Fix]]
"""For each ship number, what `Association.last_seen` holds."""


class Earlier(NamedTuple):
    """What an online run knows from the runs before it."""

    last_seen: LastSeen
    cleaned_s: int
    """Fixes before this were judged already, and only give context."""
    next_cleaned_s: int
    """The next run will start here."""


BATCH = Earlier({}, BEFORE_ANY_TIME_S, BEFORE_ANY_TIME_S)


class Cleaned(NamedTuple):
    linked: Table
    segments: Table
    vessels: Table
    removed: Table
    ordered: Table
    """The fixes as they were before any was judged, without repeats."""
    last_seen: LastSeen


class Verdicts(NamedTuple):
    rows: list[tuple[int, int, int | None, str | None]]
    """The pieces that are not the first transmitter's, as (ship_no, piece_no, transmitter_no, reason)."""
    shared_ships: set[int]
    last_seen: LastSeen


def number_stations(runner: Runner, vessels: Table, *, ids_are_mmsi: bool, clean: bool) -> Table:
    """Say what each of `vessels(ship, vessel_id, name, imo, ship_type, station_type)` is, and number them."""
    return runner.output(
        "tracks/stations", "stations", vessels=vessels, ids_are_mmsi=ids_are_mmsi, clean=clean
    )


def piece_s(config: CleaningConfig) -> int:
    """The period of the clock within which a piece of a track lies."""
    return max(1, min(_LONGEST_PIECE_S, config.look_ahead_s // 4))


def sort_positions(runner: Runner, positions: Table, stations: Table, *, clean: bool, is_lean: bool) -> Table:
    """Sort `positions(ship, epoch_s, lon, lat, sog, cog)`. `is_lean` drops `sog` and `cog` if empty."""
    has_reports = not is_lean or runner.output("tracks/sort", "reports", positions=positions).row()[0]
    return runner.output(
        "tracks/sort", "sorted", positions=positions, stations=stations, clean=clean, has_reports=has_reports
    )


def clean_positions(
    runner: Runner,
    positions: Table,
    n_positions: int,
    stations: Table,
    fixes: Table,
    config: CleaningConfig,
    earlier: Earlier = BATCH,
) -> Cleaned:
    """Make tracks of the positions, which `sort_positions` has turned into `fixes`."""
    has_reports = "sog" in fixes.columns()
    ordered, removed = runner.run(
        "tracks/sort",
        *("ordered", "removed"),
        positions=positions,
        stations=stations,
        sorted=fixes,
        has_reports=has_reports,
        has_ties=runner.output("tracks/sort", "ties", sorted=fixes).row()[0],
        has_unfit=fixes.count() != n_positions,
        max_m_per_s=config.max_m_per_s,
        clean=config.is_on,
    ).values()
    del fixes  # With ties there is a second copy, and this one can go.
    changes, last_seen = _changes(runner, ordered, config, earlier) if config.is_on else (None, {})
    has_changes = bool(changes and changes.count()) or bool(earlier.last_seen)
    buckets = _hashed_outliers(runner, changes) if changes and not earlier.last_seen else []
    made = runner.run(
        "tracks/link",
        *("linked", "segments", "vessels", *(["outliers"] if has_changes else [])),
        ordered=ordered,
        stations=stations,
        changes=changes,
        has_reports=has_reports,
        has_changes=has_changes,
        needs_sorting=has_changes and not buckets,
        outlier_keys=buckets,
        n_buckets=len(buckets),
        known_transmitters=last_seen_table(runner, earlier.last_seen) if earlier.last_seen else None,
    )
    if has_changes:
        removed = runner.union([removed, made.outliers]).materialize()
    return Cleaned(made.linked, made.segments, made.vessels, removed, ordered, last_seen)


def link(runner: Runner, ordered: Table, *outputs: str, stations: Table | None = None) -> Outputs:
    """Outputs of `tracks/link` for fixes that need no change."""
    flags = {"has_reports": True, "has_changes": False, "needs_sorting": False, "known_transmitters": None}
    return runner.run("tracks/link", *outputs, ordered=ordered, stations=stations, **flags)


def as_read(runner: Runner, positions: Table, stations: Table) -> Outputs:
    """`vessels`, and `unlinked_fixes` as a view of the positions, which are neither cleaned nor sorted."""
    numbered = runner.output(
        "tracks/sort", "numbered", positions=positions, stations=stations, clean=False, has_reports=True
    )
    return link(runner, numbered, "vessels", "unlinked_fixes", stations=stations)


def _hashed_outliers(runner: Runner, changes: Table) -> list[list[int]]:
    """The keys of the changes in buckets, if they are a few plain outliers. Each bucket starts with a 0."""
    if changes.count() > _FEW_OUTLIERS:
        return []
    keys = [key for (key,) in runner.output("tracks/conflicts", "outlier_keys", changes=changes).rows()]
    if None in keys:
        return []
    buckets = [[0] for _ in keys]
    for key in keys:
        buckets[key % len(keys)].append(key)
    return buckets


def fixes_of(runner: Runner, linked: Table) -> Table:
    return runner.output("tracks/link", "fixes", linked=linked, knot_m_per_s=KNOT_M_PER_S)


def _changes(
    runner: Runner, ordered: Table, config: CleaningConfig, earlier: Earlier
) -> tuple[Table, LastSeen]:
    limits = Limits(config.max_m_per_s, config.max_steady_m_per_s, config.look_ahead_s, piece_s(config))
    values = _KINKS | {
        "ordered": ordered,
        "max_m_per_s": config.max_m_per_s,
        "kink_s": min(_KINK_S, config.look_ahead_s),
        "earlier_s": earlier.cleaned_s,
        "piece_m": _PIECE_M,
        "piece_s": limits.piece_s,
        "block_s": limits.piece_s * (math.ceil(config.look_ahead_s / limits.piece_s) + 1),
    }
    found = runner.run("tracks/conflicts", "suspects", "conflicts", **values)
    verdicts = Verdicts([], set(earlier.last_seen), {})
    examined, shared_ships = None, None
    # All of a shared id's fixes must be examined, so finding one takes a second round.
    while (found.conflicts.count() or verdicts.shared_ships) and verdicts.shared_ships != shared_ships:
        shared_ships = verdicts.shared_ships
        listed = _table(
            runner, "shared_ships", [(ship_no,) for ship_no in shared_ships], {"ship_no": "INTEGER"}
        )
        examined = runner.output("tracks/conflicts", "examined", shared_ships=listed, **found, **values)
        verdicts = _judge(_pieces_in(runner, examined), limits, shared_ships, earlier)
    columns = {"ship_no": "INTEGER", "piece_no": "BIGINT", "transmitter_no": "INTEGER", "reason": "VARCHAR"}
    judged = _table(runner, "verdicts", verdicts.rows, columns) if verdicts.rows else None
    changes = runner.output("tracks/conflicts", "changes", examined=examined, verdicts=judged, **found)
    return changes, verdicts.last_seen


def _judge(
    pieces: Iterable[tuple[int, Piece]], limits: Limits, shared_ships: set[int], earlier: Earlier
) -> Verdicts:
    verdicts = Verdicts([], set(shared_ships), dict(earlier.last_seen))
    for ship_no, numbered in groupby(pieces, itemgetter(0)):
        of_ship = [piece for _, piece in numbered]
        first_at = sum(piece.first.epoch_s < earlier.cleaned_s for piece in of_ship)
        last_seen = earlier.last_seen.get(ship_no) or ({1: of_ship[first_at - 1].last} if first_at else {})
        association = Association(of_ship, limits, dict(last_seen))
        for at, piece in enumerate(of_ship[first_at:], first_at):
            number = association.assign(at)
            if piece.first.epoch_s < earlier.next_cleaned_s:
                verdicts.last_seen[ship_no] = dict(association.last_seen)
            if number == OUTLIER:
                reason = "repeated ship and time" if piece.is_tied else "impossible speed"
                verdicts.rows.append((ship_no, piece.piece_no, None, reason))
            elif number > 1:
                verdicts.rows.append((ship_no, piece.piece_no, number, None))
                verdicts.shared_ships.add(ship_no)
                if ship_no not in shared_ships:
                    break
    return verdicts


def _pieces_in(runner: Runner, examined: Table) -> Iterator[tuple[int, Piece]]:
    """Each piece with its ship's number. A share of the ships is fetched at a time, to bound the memory."""
    n_shares = examined.count() // _FIXES_IN_SHARE + 1
    for share in range(n_shares):
        pieces = runner.output(
            "tracks/conflicts", "pieces", examined=examined, n_shares=n_shares, share=share
        )
        for row in pieces.rows():
            skipped = None if row[12] is None else Fix(*row[12:])
            yield row[0], Piece._make((*row[1:6], Fix(*row[6:9]), Fix(*row[9:12]), skipped))


def last_seen_in(table: Table) -> LastSeen:
    last_seen: LastSeen = {}
    for ship_no, transmitter_no, *fix in table.rows():
        last_seen.setdefault(ship_no, {})[transmitter_no] = Fix(*fix)
    return last_seen


def last_seen_table(runner: Runner, last_seen: LastSeen) -> Table:
    """An id with one transmitter and no noise is left out, since its last fix says all."""
    rows = [
        (ship_no, number, *fix)
        for ship_no, fixes in last_seen.items()
        for number, fix in fixes.items()
        if fixes.keys() != {1}
    ]
    types = {
        "ship_no": "INTEGER",
        "transmitter_no": "INTEGER",
        "epoch_s": "BIGINT",
        "lon": "DOUBLE",
        "lat": "DOUBLE",
    }
    return _table(runner, "last_seen", rows, types)


def _table(runner: Runner, name: str, rows: Sequence[Sequence[object]], types: Mapping[str, str]) -> Table:
    """Rows go in as parameters, since loading Arrow would take a good part of a small run."""
    columns = ", ".join(f"unnest(CAST(${column} AS {kind}[])) AS {column}" for column, kind in types.items())
    values = {column: [row[at] for row in rows] for at, column in enumerate(types)}
    return runner.query(f"tracks/{name}", f"SELECT {columns}", portable=False, **values).materialize()

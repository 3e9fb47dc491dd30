"""From raw AIS to positions that can be trusted.

One pass sorts every track and marks suspect fixes. Only those and their neighbours are examined, and the
rest is never copied again.
"""

from typing import NamedTuple

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.sphere import KNOT_M_PER_S, spherical
from maritime_sql.engine.steps import Step, identifier
from maritime_sql.ingest.ais import AisInput, read_ais
from maritime_sql.options.cleaning import CleaningOptions
from maritime_sql.tracks.shared_ids import switches
from maritime_sql.units import counted, duration_s

DAWN_S = -(2**60)
"""Earlier than any position."""

_LIMITS = {
    "max_m_per_s2": 1.0,  # Fast ferries turn and stop within this.
    "kink_s": 60,  # Over longer hops, every possible speed is also a possible acceleration.
    "noise_m": 50.0,  # GPS scatter at a berth is no acceleration.
    "long_hop_m": 2_000.0,
    "far_m": 100_000.0,  # A track that jumps further, and stays there, is another ship.
}

# A key for a further track that no ship has.
_SPARE_TEXT_KEY = "tracks.ship || chr(31) || CAST(tracks.track_no AS VARCHAR)"
_SPARE_INTEGER_KEY = (
    "(SELECT max(ship) FROM verdicts) + row_number() OVER (ORDER BY tracks.ship, tracks.track_no)"
)


class Prepared(NamedTuple):
    ais: AisInput
    summary: list[str]
    """What was read and what was removed."""


def prepare_positions(
    runner: DuckRunner, source: object, options: CleaningOptions, *, need_speed: bool
) -> Prepared:
    """Read AIS, and make the views that analyses start from.

    - `positions(ship, epoch_s, lon, lat, speed_kn, hop_m, hop_s)`. With neither cleaning nor `need_speed`,
      the speed is only the reported one and the hop is NULL.
    - `ships(ship, vessel_id)` and `vessels(vessel_id, name, imo, ship_type)`, with a row for each track.
    - `rejects(reason, ...)`: what could not be read, and what cleaning removed.
    """
    ais = read_ais(runner, source, options)
    runner.distribute("raw_positions")
    if not options.clean:
        keep_everything(runner, need_speed=need_speed)
        runner.alias("raw_vessels", "vessels")
        runner.view(spherical("tracks/none_removed"), "removed_rows")
        list_rejects(runner, "raw_rejects", "removed_rows")
        return Prepared(ais, list(ais.summary))
    clean(runner, options, ids_are_mmsi=ais.ids_are_mmsi)
    runner.view("tracks/vessels")
    list_rejects(runner, "raw_rejects", "removed_rows")
    return Prepared(ais, [*ais.summary, *_sentences(runner)])


def keep_everything(runner: Runner, *, need_speed: bool) -> None:
    """Make `positions` and `ships` from `raw_positions` and `raw_ships`, as they are."""
    if need_speed:
        runner.table(spherical("tracks/unclean_hops"), "kept_hops")
    else:
        runner.view("tracks/no_hops", "kept_hops")
    runner.view("tracks/positions", knot_m_per_s=KNOT_M_PER_S)
    runner.alias("raw_ships", "ships")


def clean(
    runner: Runner, options: CleaningOptions, *, ids_are_mmsi: bool, settled_s: int | None = None
) -> None:
    """Make `positions`, `ships` and `removed` from `raw_positions` and `raw_ships`.

    An online run gives `settled_s` and the table `earlier_tracks`, as of that time. Earlier rows are then
    only witnesses, and the result holds for the later ones.
    """
    values = _LIMITS | {
        "max_m_per_s": options.max_speed * KNOT_M_PER_S,
        "look_ahead_s": options.cleaning.with_interval(60).look_ahead_s,
        "settled_s": DAWN_S if settled_s is None else settled_s,
    }
    runner.view("tracks/screened", ids_are_mmsi=ids_are_mmsi)
    for name in ("hops", "doubtful_seconds", "doubtful", "disputes", "verdicts"):
        runner.table(spherical(f"tracks/{name}"), **values)
    if settled_s is None:
        runner.table("tracks/no_earlier_tracks", "earlier_tracks")
    is_any_shared = runner.table("tracks/shared_ships", **values)
    runner.table(spherical("tracks/shared_fixes"), **values)
    if is_any_shared:
        _find_switches(runner, values["max_m_per_s"])
    else:
        runner.view(Step("tracks/switches", "SELECT ship, fix_no, 1 AS track_no FROM shared_fixes"))
    runner.table("tracks/ranked_fixes")
    keys = spherical("tracks/track_keys")
    is_text = runner.columns("hops")["ship"] == "VARCHAR"
    spare_key = _SPARE_TEXT_KEY if is_text else _SPARE_INTEGER_KEY
    runner.table(Step(keys.name, keys.sql.replace("spare_key", spare_key)))
    runner.table(spherical("tracks/relinked"))
    runner.drop("doubtful", "disputes", "switches", "shared_fixes")
    runner.view("tracks/clean_hops", "kept_hops")
    runner.view("tracks/positions", knot_m_per_s=KNOT_M_PER_S)
    runner.view("tracks/ships")
    runner.table("tracks/removed")
    runner.view(spherical("tracks/removed_rows"))


def list_rejects(runner: Runner, unread: str, removed: str) -> None:
    """Make `rejects` of the rows that could not be read and the positions that were removed."""
    columns = {table: runner.columns(table) for table in (unread, removed)}

    def rows_of(table: str) -> str:
        values = (
            identifier(name) if name in columns[table] else f"CAST(NULL AS {kind}) AS {identifier(name)}"
            for name, kind in (columns[unread] | columns[removed]).items()
        )
        return f"SELECT {', '.join(values)} FROM {table}"

    runner.view(Step("tracks/rejects", f"{rows_of(unread)}\nUNION ALL\n{rows_of(removed)}"))


def _find_switches(runner: Runner, max_m_per_s: float) -> None:
    rows = (
        row
        for batch in runner.batches("tracks/possible_switches")
        for row in zip(*(column.to_pylist() for column in batch.columns), strict=True)
    )
    ships, fix_nos, track_nos = map(list, zip(*switches(rows, max_m_per_s), strict=True))
    runner.table("tracks/switches", ships=ships, fix_nos=fix_nos, track_nos=track_nos)


def _sentences(runner: Runner) -> list[str]:
    sentences = []
    if removed := runner.rows("tracks/removed_counts"):
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in removed)
        sentences.append(
            f"Cleaning removed {counted(sum(count for _, count in removed), 'position')}: {reasons}."
        )
    (shared,) = runner.row(Step("tracks/shared_ids", "SELECT count(*) FROM track_keys WHERE track_no = 2"))
    if shared:
        sentences.append(f"{counted(shared, 'id')} had more than one ship; a second ship's id ends in #2.")
    return sentences

"""The tracks that maps show, from the stored positions."""

import math
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, repeat
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow
from numpy.typing import NDArray

from maritime_sql.engine.tables import Table
from maritime_sql.reporting.maps.frame import Numbers
from maritime_sql.reporting.maps.simplify import errors_if_dropped_m
from maritime_sql.reporting.stored import Stored
from maritime_sql.units import DEGREE_M, KNOT_M_PER_S

NO_POSITIONS = "No positions are stored with these results, so the maps have no tracks. `load ais` adds them."

_MOST_FIXES_IN_MEMORY = 6_000_000
_FIXES_PER_TASK = 60_000
_MOST_SILENCES = 150_000
_SHORTEST_SILENCE_S = 3600
_FASTEST_M_PER_S = 80 * KNOT_M_PER_S
_GPS_ERROR_M = 200
_SMALLEST_ERROR_M = 5.0


class Tracks(NamedTuple):
    """Fixes by ship and time. A track's longitude runs on past 180 degrees, so that it has no jump."""

    ship_no: NDArray[np.int32]
    epoch_s: NDArray[np.int64]
    lon: Numbers
    lat: Numbers
    follows_silence: NDArray[np.bool_]
    """True where nothing is known of the way from the fix before, so that no line shows a path not sailed."""
    errors_if_dropped_m: Numbers
    error_m: float = 0
    """How far the track may be from a fix that was dropped."""
    period_s: int = 0
    """If not 0, only the first fix in each period of this length was looked at."""

    def simplified(self, most_fixes: int) -> Self:
        """The ends of tracks and silences are kept in any case."""
        errors_m, error_m = self.errors_if_dropped_m, _SMALLEST_ERROR_M
        optional_m = errors_m[np.isfinite(errors_m)]
        if (excess := len(errors_m) - most_fixes) > 0 and len(optional_m):
            last_dropped = min(excess, len(optional_m)) - 1
            error_m = max(error_m, float(np.partition(optional_m, last_dropped)[last_dropped]))
        is_kept = errors_m > error_m
        arrays: dict[str, Any] = {
            name: each[is_kept] for name, each in self._asdict().items() if isinstance(each, np.ndarray)
        }
        return self._replace(**arrays, error_m=error_m)

    def pieces(self, ship_no: int, start_s: float, end_s: float) -> Iterator[tuple[Numbers, Numbers]]:
        """The longitudes and latitudes of each unbroken piece of a ship's track between two times."""
        first, end = np.searchsorted(self.ship_no, [ship_no, ship_no + 1])
        for own in np.split(np.arange(first, end), np.flatnonzero(self.follows_silence[first:end])):
            times_s = self.epoch_s[own]
            if len(own) and times_s[0] < end_s and times_s[-1] > start_s:
                shown_s = np.unique(np.clip(times_s, start_s, end_s))
                yield np.interp(shown_s, times_s, self.lon[own]), np.interp(shown_s, times_s, self.lat[own])


def read_tracks(stored: Stored, ships: Table) -> Tracks:
    """The tracks of `ships(ship_no, vessel_id)`."""
    if not stored.positions_name:
        none = np.zeros(0)
        return Tracks(none.astype(np.int32), none.astype(np.int64), none, none, none.astype(bool), none)
    tables = {"positions": stored[stored.positions_name], "ships": ships}
    period_s = 0
    if tables["positions"].count() > _MOST_FIXES_IN_MEMORY:
        n_fixes, n_hours = stored.runner.output("report/tracks", "hours", **tables).row()
        period_s = math.ceil(3600 * n_hours / _MOST_FIXES_IN_MEMORY) * (n_fixes > _MOST_FIXES_IN_MEMORY)
    rows = stored.runner.output("report/tracks", "fixes", period_s=period_s, **tables).arrow()
    ship_no = rows["ship_no"].to_numpy()
    silence_s = _shortest_silence_s(ship_no, rows["epoch_s"].to_numpy())
    # Whole ships, in pieces that stay in the processor's cache.
    borders = [0, *np.unique(np.searchsorted(ship_no, ship_no[::_FIXES_PER_TASK]))[1:], len(ship_no)]
    with ThreadPoolExecutor(stored.options.threads or os.cpu_count()) as pool:
        pieces = list(
            pool.map(_measured, (rows[start:end] for start, end in pairwise(borders)), repeat(silence_s))
        )
    ship_no, epoch_s, lon, lat, follows_silence, errors_m = map(np.concatenate, zip(*pieces, strict=True))
    return Tracks(ship_no, epoch_s, lon, lat, follows_silence, errors_m, period_s=period_s)


def _measured(rows: pyarrow.Table, silence_s: float) -> list[NDArray[Any]]:
    """The arrays of `Tracks` for some ships, without the fixes that no map would show."""
    columns = [column.to_numpy() for column in rows.columns]
    is_kept = _without_outliers(*columns)
    ship_no, epoch_s, lon, lat = (column[is_kept] for column in columns)
    is_first = np.diff(ship_no, prepend=-1) != 0
    lon = _unwrapped(lon, is_first)
    follows_silence = ((_steps(epoch_s) > silence_s) | _is_jump(epoch_s, lon, lat)) & ~is_first
    starts_piece = is_first | follows_silence
    errors_m = errors_if_dropped_m(
        epoch_s, lon, lat, starts_piece | np.roll(starts_piece, -1), _SMALLEST_ERROR_M
    )
    is_kept = errors_m > 0
    return [each[is_kept] for each in (ship_no, epoch_s, lon, lat, follows_silence, errors_m)]


def _steps(values: NDArray[np.int64] | Numbers) -> Numbers:
    return np.asarray(np.diff(values, prepend=values[:1]), dtype=float)


def _is_jump(epoch_s: NDArray[np.int64], lon: Numbers, lat: Numbers) -> NDArray[np.bool_]:
    """Whether no ship could have come from the fix before in time."""
    east_deg = (_steps(lon) - 360 * np.rint(_steps(lon) / 360)) * np.cos(np.radians(lat, dtype=np.float32))
    reach_deg = (_FASTEST_M_PER_S * _steps(epoch_s) + _GPS_ERROR_M) / DEGREE_M
    return np.asarray(np.square(east_deg) + np.square(_steps(lat)) > np.square(reach_deg))


def _without_outliers(
    ship_no: NDArray[np.int32], epoch_s: NDArray[np.int64], lon: Numbers, lat: Numbers
) -> NDArray[np.bool_]:
    """Positions as they were loaded may repeat a time, or have a lone fix far from both of its neighbours."""
    is_first = np.diff(ship_no, prepend=-1) != 0
    is_jump = _is_jump(epoch_s, lon, lat) & ~is_first
    is_cut = is_jump | is_first
    is_lone = is_cut & np.roll(is_cut, -1) & (is_jump | np.roll(is_jump, -1))
    return np.asarray(~is_lone & (is_first | (_steps(epoch_s) > 0)))


def _shortest_silence_s(ship_no: NDArray[np.int32], epoch_s: NDArray[np.int64]) -> float:
    """Where long intervals are the rule, as in satellite data, only the longest count as silences."""
    intervals_s = np.diff(epoch_s)
    long_s = np.sort(intervals_s[(intervals_s > _SHORTEST_SILENCE_S) & (ship_no[1:] == ship_no[:-1])])
    return float(long_s[-_MOST_SILENCES] if len(long_s) > _MOST_SILENCES else _SHORTEST_SILENCE_S)


def _unwrapped(lon: Numbers, is_first: NDArray[np.bool_]) -> Numbers:
    turns = np.cumsum(np.rint(_steps(lon) / 360))
    return np.asarray(lon - 360 * (turns - turns[is_first][np.cumsum(is_first) - 1]))

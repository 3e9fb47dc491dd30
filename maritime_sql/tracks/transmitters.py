"""Decides which transmitter sent each piece of a track that has conflicts, or that a piece is an outlier.

This is nearest-neighbour data association with a bounded look-ahead. `sql/tracks/conflicts.sql` cuts the
pieces. A verdict depends only on the earlier verdicts and on the look-ahead, so a live feed gets the same
ones as a file.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

from maritime_sql.units import EARTH_RADIUS_M

MAX_TRANSMITTERS = 16
"""A placeholder id may be on thousands of ships. The fixes of any further ones are outliers."""
OUTLIER = 0
"""The transmitter number of a piece that is removed."""

BURST_S = 600
"""Wrong positions that last less than this are a burst of noise."""
_LONG_S = 1800
_APART_M = 1000
"""Transmitters that are closer than this cannot be told from one with a poor position."""
_FAR_M = 100_000
_DORMANT_S = 86_400
_MOST_PIECES_AHEAD = 3000
_MOST_CHAINS = 3 * MAX_TRANSMITTERS
_MANY_TURNS, _MANY_TURNS_S = 8, 300


class Fix(NamedTuple):
    epoch_s: int
    lon: float
    lat: float

    def distance_m(self, other: "Fix") -> float:
        lat, other_lat = math.radians(self.lat), math.radians(other.lat)
        across = math.cos(lat) * math.cos(other_lat) * math.sin(math.radians(other.lon - self.lon) / 2) ** 2
        haversine = math.sin((other_lat - lat) / 2) ** 2 + across
        return 2 * EARTH_RADIUS_M * math.asin(min(1, math.sqrt(haversine)))

    def reaches(self, later: "Fix", m_per_s: float) -> bool:
        seconds = later.epoch_s - self.epoch_s
        return seconds > 0 and self.distance_m(later) <= m_per_s * (seconds + 1)


class Piece(NamedTuple):
    piece_no: int
    n_fixes: int
    is_conflict: bool
    """Whether the fix before it cannot reach its first."""
    follows_conflict: bool
    is_tied: bool
    """Whether it shares a second with another piece."""
    first: Fix
    last: Fix
    skipped: Fix | None
    """The fix before it, if that is in no piece."""


class Limits(NamedTuple):
    max_m_per_s: float
    max_steady_m_per_s: float
    look_ahead_s: int
    piece_s: int


@dataclass
class Chain:
    """The coming pieces that seem to be one transmitter's."""

    last: Fix
    first_s: int | None = None
    n_fixes: int = 0
    turns: int = 0
    """How often it takes over from another chain by an impossible jump."""

    @property
    def span_s(self) -> int:
        return 0 if self.first_s is None else self.last.epoch_s - self.first_s

    @property
    def is_sustained(self) -> bool:
        return self.n_fixes >= 3 and self.span_s >= BURST_S


class Outlook(NamedTuple):
    """How the look-ahead divides between a piece's own chain and the others."""

    own: Chain
    known: dict[int, Chain]
    unknown: list[Chain]
    is_crowded: bool
    """Whether the id is a placeholder on so many ships that the look-ahead was cut short."""

    def shows_own_transmitter(self) -> bool:
        """Whether the chain takes turns with others often, or for long and with a fair share of fixes."""
        own = self.own
        if self.is_crowded or (own.turns >= _MANY_TURNS and own.span_s >= _MANY_TURNS_S):
            return True
        others = [chain for chain in (*self.known.values(), *self.unknown) if chain.n_fixes]
        if (
            own.n_fixes < 3
            or own.span_s < _LONG_S
            or any(chain.n_fixes > 8 * own.n_fixes for chain in others)
        ):
            return False
        return own.turns >= 3 or any(
            chain.n_fixes >= 3 and chain.turns and chain.last.distance_m(own.last) > _FAR_M
            for chain in others
        )


class Association:
    """Goes through the pieces of one id. `last_seen` has the last fix of each transmitter so far.

    After an outlier, `last_seen[OUTLIER]` holds the time at which the noise began and its latest place.
    """

    def __init__(self, pieces: Sequence[Piece], limits: Limits, last_seen: dict[int, Fix]) -> None:
        self._pieces = pieces
        self._limits = limits
        self._starts_s = [piece.first.epoch_s for piece in pieces]
        self._conflicts = [at for at, piece in enumerate(pieces) if piece.is_conflict]
        self.last_seen = last_seen

    def assign(self, at: int) -> int:
        """The transmitter number of a piece. Call this for each piece in turn."""
        piece = self._pieces[at]
        if piece.skipped:
            self.last_seen = {1: piece.skipped}
        noise = self.last_seen.pop(OUTLIER, None)
        if noise is None or piece.is_conflict:
            number = self._transmitter_of(at, follows_noise=noise is not None)
        elif piece.first.epoch_s - noise.epoch_s <= self._limits.look_ahead_s:
            number = (
                OUTLIER if self._continues(noise, piece) else self._transmitter_of(at, follows_noise=True)
            )
            if number == OUTLIER:
                self.last_seen[OUTLIER] = piece.last._replace(epoch_s=noise.epoch_s)
                return OUTLIER
        elif len(self.last_seen) == 1:  # Noise ends with the look-ahead, wherever the ship is then.
            number = OUTLIER if self._is_detour(at, 1) else 1
        else:
            number = self._transmitter_of(at, follows_noise=True)
        self.last_seen[number] = piece.last
        return number

    def _continues(self, noise: Fix, piece: Piece) -> bool:
        """Whether a piece is with noise that lies well away from every transmitter."""
        apart_m = noise.distance_m(piece.first)
        return all(
            last.distance_m(noise) > _APART_M and last.distance_m(piece.first) > apart_m
            for last in self.last_seen.values()
        )

    def _transmitter_of(self, at: int, *, follows_noise: bool) -> int:
        piece, limits = self._pieces[at], self._limits
        nearest_first = self._nearest_first(piece.first)
        # One fast segment may be an outlier, but a second in a row is a fast craft.
        is_steady = piece.follows_conflict and not follows_noise
        m_per_s = limits.max_steady_m_per_s if is_steady else limits.max_m_per_s
        for number in nearest_first:
            last = self.last_seen[number]
            # A transmitter that has long been silent could be anywhere, and must not collect all outliers.
            if piece.is_conflict and not follows_noise:
                last = last._replace(epoch_s=max(last.epoch_s, piece.first.epoch_s - limits.look_ahead_s))
            if last.reaches(piece.first, m_per_s):
                return OUTLIER if self._is_detour(at, number) else number
        if nearest_first:
            return self._transmitter_after_jump(at, nearest_first)
        return OUTLIER if self._is_detour(at, None) else 1

    def _nearest_first(self, fix: Fix) -> list[int]:
        """One that fell silent long before another counts as far off, so that it captures no ship."""
        newest_s = max((last.epoch_s for last in self.last_seen.values()), default=0)
        ranked = sorted(
            (last.distance_m(fix) + _FAR_M * (last.epoch_s < newest_s - _DORMANT_S), number)
            for number, last in self.last_seen.items()
        )
        return [number for _, number in ranked]

    def _is_detour(self, at: int, number: int | None) -> bool:
        """Whether a piece that the ship could have reached is a short burst that later fixes contradict."""
        piece, last = self._pieces[at], self.last_seen[number] if number else None
        rival = self._rival_of(at, is_first=last is None)
        # Without an earlier fix to go by, a fix in conflict with all around it is no ship's.
        may_be_stray = last is None and piece.n_fixes == 1
        if rival is None:
            return may_be_stray and piece.is_conflict and self._outlook(at).own.n_fixes == 1
        is_nearer = last is None or last.distance_m(piece.first) <= last.distance_m(rival)
        if last and is_nearer and rival.epoch_s > piece.first.epoch_s:
            return False
        outlook = self._outlook(at)
        own, rivals = outlook.own, [*outlook.unknown, *([outlook.known[number]] if number else [])]
        if own.is_sustained or outlook.shows_own_transmitter():
            return False
        if may_be_stray and own.n_fixes == 1 and len(rivals) + piece.is_conflict >= 2:
            return True
        strongest = max((chain.n_fixes for chain in rivals), default=0)
        return strongest > own.n_fixes or (strongest == own.n_fixes and not is_nearer)

    def _rival_of(self, at: int, *, is_first: bool) -> Fix | None:
        """The fix at the next conflict, if that may be the end of a burst which begins with this piece."""
        following = bisect_right(self._conflicts, at)
        if following == len(self._conflicts):
            return None
        piece, rival_at = self._pieces[at], self._conflicts[following]
        before, rival = self._pieces[rival_at - 1].last, self._pieces[rival_at].first
        ahead_s = rival.epoch_s - piece.first.epoch_s
        if ahead_s > self._limits.look_ahead_s or (rival_at > at + 2 and ahead_s > 2 * BURST_S):
            return None
        # A fast segment or a small shift is no reason to doubt a whole run of fixes.
        is_slight = before.reaches(rival, self._limits.max_steady_m_per_s) or (
            is_first and before.distance_m(rival) <= _APART_M
        )
        return None if is_slight and (rival_at > at + 1 or piece.n_fixes > 2) else rival

    def _transmitter_after_jump(self, at: int, nearest_first: list[int]) -> int:
        """No transmitter could have reached the piece. It is a new one, a lasting jump or an outlier."""
        first, limits, nearest = self._pieces[at].first, self._limits, nearest_first[0]
        last = self.last_seen[nearest]
        if len(nearest_first) == MAX_TRANSMITTERS:
            return OUTLIER
        may_be_fast = last.reaches(first, limits.max_steady_m_per_s)
        if last.distance_m(first) <= _APART_M and not may_be_fast:
            return OUTLIER  # Even if the ship has moved there, it can be reached again in seconds.
        outlook = self._outlook(at)
        comes_back = outlook.known[nearest].n_fixes >= min(3, outlook.own.n_fixes)
        is_distant = last.distance_m(first) > limits.max_m_per_s * BURST_S
        if (comes_back or is_distant or outlook.is_crowded) and outlook.shows_own_transmitter():
            for number in nearest_first:
                is_free = not outlook.known[number].n_fixes
                if is_free and self.last_seen[number].reaches(first, limits.max_m_per_s):
                    return number
            return len(nearest_first) + 1
        if comes_back or last.epoch_s == first.epoch_s:
            return OUTLIER
        return nearest if outlook.own.is_sustained or (may_be_fast and outlook.own.n_fixes >= 3) else OUTLIER

    def _outlook(self, at: int) -> Outlook:
        """Give each piece within the look-ahead to the nearest chain that can reach it."""
        piece, limits = self._pieces[at], self._limits
        horizon_s = piece.first.epoch_s + limits.look_ahead_s
        own = current = Chain(piece.last, piece.first.epoch_s, piece.n_fixes, turns=1)
        known = {number: Chain(last) for number, last in self.last_seen.items()}
        chains = [own, *known.values()]
        stop = min(bisect_right(self._starts_s, horizon_s), at + _MOST_PIECES_AHEAD)
        for n_seen, coming in enumerate(self._pieces[at + 1 : stop]):
            first, nearest = coming.first, self._chain_of(coming, chains, current)
            if nearest is None:
                nearest = Chain(first)
                if len(chains) < _MOST_CHAINS:
                    chains.append(nearest)
                elif 4 * max(chain.n_fixes for chain in chains) < n_seen:
                    return Outlook(own, known, chains[1 + len(known) :], is_crowded=True)
            # A live feed has seen all of a piece only when its period of the clock is over.
            is_complete = (first.epoch_s // limits.piece_s + 1) * limits.piece_s <= horizon_s
            nearest.last = coming.last if is_complete else first
            nearest.n_fixes += coming.n_fixes if is_complete else 1
            if coming.is_conflict and nearest is not current:
                nearest.turns += current.last.distance_m(first) > _APART_M
            nearest.first_s = first.epoch_s if nearest.first_s is None else nearest.first_s
            current = nearest
        return Outlook(own, known, chains[1 + len(known) :], is_crowded=False)

    def _chain_of(self, piece: Piece, chains: list[Chain], current: Chain) -> Chain | None:
        distances_m = [chain.last.distance_m(piece.first) for chain in chains]
        # A chain that has been silent can reach far. That gives it no claim to an outlier of a nearer one.
        limit_m = min(distances_m) + _APART_M
        goes_on = current.n_fixes > 1 and not piece.is_conflict
        if goes_on and current.last.distance_m(piece.first) <= limit_m + _APART_M:
            return current
        for distance_m, chain in sorted(zip(distances_m, chains, strict=True), key=itemgetter(0)):
            if distance_m <= limit_m and chain.last.reaches(piece.first, self._limits.max_steady_m_per_s):
                return chain
        return None

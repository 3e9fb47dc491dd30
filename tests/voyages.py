"""Synthetic tracks that change speed."""

from tests.tracks.sailing import at, moved


def voyage(ship, legs, *, start_min=0, east_m=0, north_m=0, **where):
    """A ship heads east, with a fix every 10 min. A leg is (hours, knots), or (hours, knots, "silent")."""
    rows, minute = [(ship, at(start_min), *moved(east_m, north_m, **where))], start_min
    for hours, knots, *silent in legs:
        fixes = []
        for _ in range(round(hours * 6)):
            minute, east_m = minute + 10, east_m + knots * 1852 / 6
            fixes.append((ship, at(minute), *moved(east_m, north_m, **where)))
        rows += fixes[-1:] if silent else fixes
    return rows

"""Makes `first_release.tar.xz`: states that commit 24e5b41 wrote, and what it found when it continued them.

Run `python -m tests.clusters.first_release` with that commit's package installed. The ships are synthetic.
"""

import json
import shutil
import tarfile
import tempfile
from pathlib import Path

from maritime_sql import clusters
from tests.clusters.definition import milling
from tests.tracks.sailing import moved, table

ARCHIVE = Path(__file__).with_suffix(".tar.xz")
OFF_BREST = moved(-1500, 0, (-4.483333, 48.383333))
SMALL = {"min_size": 3, "min_duration": "3min", "lateness": "2min"}
OPTIONS = {
    "raw": SMALL | {"port_radius": "450m", "max_gap": "4min", "look_ahead": "8min", "trip_gap": "20min"},
    "aligned": SMALL | {"aligned": True},
}


def halves():
    rows = milling(11, ships=6, minutes=120, origin=OFF_BREST)
    return table(rows[: len(rows) // 2]), table(rows[len(rows) // 2 :])


def followed(name, state, rows):
    """The events and the groups, as JSON would give them back."""
    lines = []
    result = clusters(follow=True, feed=[rows], on_events=lines.extend, state=state, **OPTIONS[name])
    columns = "group_id, kind, members, start_ts, end_ts, distance_m, lon, lat, trip_classes, is_open"
    groups = json.loads(json.dumps(result.groups.select(columns).fetchall(), default=str))
    return {"events": list(map(json.loads, lines)), "groups": groups}


def make(folder):
    first, second = halves()
    with tarfile.open(ARCHIVE, "w:xz") as archive:
        for name in OPTIONS:
            state, expected = folder / f"{name}.state", folder / f"{name}.json"
            followed(name, state, first)
            expected.write_text(json.dumps(followed(name, shutil.copy(state, folder / "copy"), second)))
            for path in (state, expected):
                archive.add(path, path.name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as made_in:
        make(Path(made_in))

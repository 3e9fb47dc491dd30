"""Every command's tables, from the shipped samples."""

import os
from pathlib import Path
from typing import NamedTuple

import pytest

import maritime_sql
from maritime_sql import samples

ROOT = Path(__file__).resolve().parents[2]


class Stored(NamedTuple):
    db: Path
    out: Path


def store_all(folder, runs):
    stored = Stored(folder / "maritime.duckdb", folder / "results")
    for command, source, options in runs:
        getattr(maritime_sql, command)(source, **stored._asdict(), **options).close()
    return stored


@pytest.fixture(scope="session")
def full(tmp_path_factory):
    """With every option that adds a table."""
    folder = tmp_path_factory.mktemp("full")
    (folder / "baskets.csv").write_text("tug,barge\ntug,barge\ntug\n")
    (folder / "ports.csv").write_text("name,lon,lat\nSt George,-74.073,40.644\nWhitehall,-74.013,40.701\n")
    (folder / "zone.wkt").write_text("POLYGON ((-74.05 40.68, -74.03 40.68, -74.03 40.7, -74.05 40.68))")
    listing = {"list_transactions": True}
    by_and_ranking = {"by": "time_of_day", "compare_ranking": "fatigue,awareness"}
    return store_all(
        folder,
        [
            ("load_ais", samples.NEW_YORK_AIS, {}),
            ("load_ports", folder / "ports.csv", {}),
            ("trips", None, {}),
            ("cooccur", None, {"count_candidates": True, **listing}),
            ("clusters", None, {"sweep_size": "5,6"}),
            ("encounters", None, {"port_distance": "0m", "min_duration": "1h"}),
            ("events", None, {"zones": folder / "zone.wkt"}),
            ("load_psc", samples.SYNTHETIC_INSPECTIONS, {}),
            ("psc_profile", None, {}),
            ("psc_rules", None, {"stability": "year", **listing}),
            ("psc_suggest", None, {"evaluate": True}),
            ("psc_suggest", None, {"found": "07105"}),
            ("load_accidents", samples.SYNTHETIC_ACCIDENTS, {}),
            ("accidents", samples.SYNTHETIC_ACCIDENTS, by_and_ranking),
            ("rules", folder / "baskets.csv", {"baskets": True, **listing}),
        ],
    )


@pytest.fixture(scope="session")
def empty(tmp_path_factory):
    """With thresholds that nothing meets."""
    folder = tmp_path_factory.mktemp("empty")
    (folder / "fix.csv").write_text("mmsi,timestamp,lon,lat\n366000001,2020-01-01 00:00:00,-40,30\n")
    (folder / "baskets.csv").write_text("tug,barge\n")
    nothing = {"min_count": 10**6}
    listing = {"list_transactions": True, **nothing}
    return store_all(
        folder,
        [
            ("load_ais", folder / "fix.csv", {}),
            ("trips", None, {}),
            ("cooccur", None, listing),
            ("clusters", None, {"sweep_size": "5,6"}),
            ("encounters", None, {}),
            ("events", None, {}),
            ("psc_rules", samples.SYNTHETIC_INSPECTIONS, listing),
            ("accidents", samples.SYNTHETIC_ACCIDENTS, {"method": "exact", "by": "time_of_day", **nothing}),
            ("rules", folder / "baskets.csv", {"baskets": True, **listing}),
        ],
    )


@pytest.fixture
def program():
    """A program in an environment of its own, which `make test` installs."""

    def find(name, variable, folder):
        path = Path(os.environ.get(variable, ROOT / folder)).absolute() / "bin" / name
        if not path.exists():
            pytest.skip(f"{folder} is absent; run `make test`, or set {variable}")
        return path

    return find

"""Helpers for the tests of reading."""

import pytest

import maritime_sql


@pytest.fixture
def write(tmp_path):
    """Save text or bytes in the test's folder, and return the path."""

    def save(content, name="ais.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def positions():
    """Load a source, and return its sorted positions with times as text."""

    def load(source, columns="vessel_id, ts::VARCHAR, lon, lat", **options):
        with maritime_sql.load_ais(source, **options) as result:
            return sorted(result.positions.select(columns).fetchall(), key=repr)

    return load

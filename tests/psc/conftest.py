"""Small inputs for the PSC tests."""

from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def synthetic():
    return Path(__file__).resolve().parents[2] / "fixtures" / "psc_synthetic.csv"


@pytest.fixture
def tokyo(shared):
    return shared / "data" / "psc" / "tokyo_mou_detentions.parquet"


@pytest.fixture
def file_of(tmp_path):
    """Write lines to a file in the test's folder."""

    def write(*lines, name="input.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_text("\n".join(lines) + "\n", encoding=encoding)
        return path

    return write

import pytest

from tests.store.fleet import fleet


@pytest.fixture(params=["db", "out"])
def place(request, tmp_path):
    """The keyword that names a store, once for a database and once for a folder."""
    return {request.param: tmp_path / "my store"}


@pytest.fixture
def path(place):
    return next(iter(place.values()))


@pytest.fixture(scope="session")
def rows():
    return fleet(days=4)

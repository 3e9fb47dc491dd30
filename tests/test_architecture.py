"""Imports go one way."""

import ast

import pytest

from tests.conftest import ROOT

PACKAGE = ROOT / "maritime_sql"

# A module may import from its own part and from lower layers.
LAYERS = [
    {"catalog", "errors", "samples", "units"},
    {"options"},
    {"engine"},
    {"results"},
    {"ingest", "mining"},
    {"tracks"},
    {"analyses", "querying", "reporting"},
    {"upkeep", "demonstration"},
    {"commands"},
]
HEIGHT = {part: height for height, parts in enumerate(LAYERS) for part in parts}
MODULES = sorted(path for path in PACKAGE.rglob("*.py") if path != PACKAGE / "__init__.py")


def imported_by(path):
    """Each module of the package that a file imports, as a tuple of names below `maritime_sql`."""
    for node in ast.walk(ast.parse(path.read_text())):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
        for name in names:
            root, *rest = (f"{node.module}.{name}" if isinstance(node, ast.ImportFrom) else name).split(".")
            if root == "maritime_sql" and rest and rest[0] in HEIGHT:
                yield tuple(rest)


@pytest.mark.slow
def test_imports_go_down_and_no_analysis_imports_another():
    wrong = []
    for path in MODULES:
        own = path.relative_to(PACKAGE).with_suffix("").parts
        for other in imported_by(path):
            is_sideways = other[0] == own[0] == "analyses" and other[1] != own[1]
            if is_sideways or (other[0] != own[0] and HEIGHT[other[0]] >= HEIGHT[own[0]]):
                wrong.append(f"{'.'.join(own)} imports {'.'.join(other)}")
    assert not wrong

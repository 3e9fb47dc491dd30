"""Draws which stage feeds which in docs/architecture.md. To redraw the graphs, run this with UPDATE_DOCS=1."""

import os
import re

import pytest

import maritime_sql
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.samples import NEW_YORK_AIS, SYNTHETIC_ACCIDENTS, SYNTHETIC_INSPECTIONS
from tests.conftest import ROOT

PAGE = ROOT / "docs" / "architecture.md"
START, END = "<!-- data graph -->\n", "<!-- end of data graph -->\n"
RUNS = {
    "trips": (NEW_YORK_AIS, {}),
    "cooccur": (NEW_YORK_AIS, {"min_count": 50}),
    "clusters": (NEW_YORK_AIS, {"min_size": 3}),
    "encounters": (NEW_YORK_AIS, {"port_distance": "1km"}),
    "events": (NEW_YORK_AIS, {}),
    "psc_rules": (SYNTHETIC_INSPECTIONS, {}),
    "accidents": (SYNTHETIC_ACCIDENTS, {}),
}


def edges_of(function, monkeypatch):
    """Each pair of stages in which the second reads a table from the first, perhaps through generated SQL."""
    edges, stages_behind, view_of = set(), {}, Runner._view_of

    def watched(runner, step, reads, tables, arguments):
        sources = set().union(*(stages_of(tables[name]) for name in reads))
        stage, is_stage, _ = step.name.partition(".")
        if is_stage and "/" in stage:
            edges.update((source, stage) for source in sources - {stage})
        else:
            stages_behind.setdefault(step.name, set()).update(sources)
        return view_of(runner, step, reads, tables, arguments)

    def stages_of(table: Table):
        stage, is_stage, _ = table.origin.partition(".")
        if table.origin.startswith("Python"):
            return {"Python"}
        return {stage} if is_stage and "/" in stage else stages_behind.get(table.origin, set())

    with monkeypatch.context() as patch:
        patch.setattr(Runner, "_view_of", watched)
        source, options = RUNS[function]
        getattr(maritime_sql, function)(source, **options).close()
    return edges


def without_shortcuts(edges):
    """Leave out each arrow that a longer path implies."""
    kept = set(edges)
    for edge in sorted(edges):
        others, reached = kept - {edge}, {edge[0]}
        while more := {end for start, end in others if start in reached} - reached:
            reached |= more
        if edge[1] in reached:
            kept = others
    return kept


def drawn(title, edges):
    def node(stage):
        return f"{re.sub(r'[^a-z]', '_', stage.lower())}[{stage}]"

    arrows = "".join(f"    {node(start)} --> {node(end)}\n" for start, end in sorted(without_shortcuts(edges)))
    return f"\n### `{title}`\n\n```mermaid\nflowchart TD\n{arrows}```\n"


@pytest.mark.slow
def test_the_graphs_are_those_of_real_runs(monkeypatch):
    edges = {function: edges_of(function, monkeypatch) for function in RUNS}
    assert all(edges.values())
    graphs = drawn("trips", edges["trips"])
    for function in list(RUNS)[1:]:
        is_ais = RUNS[function][0] == NEW_YORK_AIS
        own = edges[function] - edges["trips"] if is_ais else edges[function]
        graphs += drawn(function.replace("_", " "), own)
    before, _, rest = PAGE.read_text().partition(START)
    page = f"{before}{START}{graphs}\n{END}{rest.partition(END)[2]}"
    if os.environ.get("UPDATE_DOCS"):
        PAGE.write_text(page)
    assert PAGE.read_text() == page, __doc__

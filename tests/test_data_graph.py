"""Draws which stage feeds which in docs/architecture.md. To redraw them, run this with UPDATE_DOCS=1."""

import os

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
    """Each pair of stages in which the second reads a table of the first, perhaps through generated SQL.

    The value says whether the arrow leads back to a stage that had started earlier.
    """
    edges, started, view_of, materialize = {}, ["Python"], Runner._view_of, Table.materialize

    def stages_of(table):
        return vars(table).get("stages", {"Python"} if table.origin.startswith("Python") else set())

    def watched_view(runner, step, reads, tables, arguments):
        view = view_of(runner, step, reads, tables, arguments)
        view.stages = set().union(*(stages_of(tables[name]) for name in reads))
        stage, is_stage, _ = step.name.partition(".")
        if is_stage and "/" in stage:
            started.append(stage)
            for source in view.stages - {stage}:
                edges[source, stage] = started.index(source) > started.index(stage)
            view.stages = {stage}
        return view

    def watched_table(view):
        table = materialize(view)
        table.stages = stages_of(view)
        return table

    with monkeypatch.context() as patch:
        patch.setattr(Runner, "_view_of", watched_view)
        patch.setattr(Table, "materialize", watched_table)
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
    forward = without_shortcuts({edge for edge, leads_back in edges.items() if not leads_back})
    lines = [f"{start} --> {end}" for start, end in sorted(forward)]
    lines += [f"{start} -.-> {end}" for start, end in sorted(edges) if edges[start, end]]
    arrows = "".join(f"    {line}\n" for line in lines)
    return f"\n### `{title}`\n\n```mermaid\nflowchart TD\n{arrows}```\n"


@pytest.mark.slow
def test_the_graphs_are_those_of_real_runs(monkeypatch):
    edges = {function: edges_of(function, monkeypatch) for function in RUNS}
    assert all(edges.values())
    graphs = drawn("trips", edges["trips"])
    for function in list(RUNS)[1:]:
        is_ais = RUNS[function][0] == NEW_YORK_AIS
        own = {
            edge: back for edge, back in edges[function].items() if not (is_ais and edge in edges["trips"])
        }
        graphs += drawn(function.replace("_", " "), own)
    before, _, rest = PAGE.read_text().partition(START)
    page = f"{before}{START}{graphs}\n{END}{rest.partition(END)[2]}"
    if os.environ.get("UPDATE_DOCS"):
        PAGE.write_text(page)
    assert PAGE.read_text() == page, __doc__

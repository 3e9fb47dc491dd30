"""The network of deficiencies that go together."""

import math
from collections import Counter
from collections.abc import Sequence

from maritime_sql.reporting.charts import vega_chart
from maritime_sql.reporting.parts import Chart, Row, Spec, View
from maritime_sql.reporting.sections.mined import Namer, Setting
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import only_top, percent

_MOST_EDGES = 40


def network_figures(stored: Stored, settings: Sequence[Setting], name: Namer) -> list[Chart]:
    """One figure, or none without edges."""
    views = []
    for setting in settings if stored.has("psc.network") else ():
        network = setting.rows_of(stored, "psc.network")
        if "rule_lift" not in network.columns():
            # Version 0.1 gave an edge the figures of a longer rule, which are not those of its own pair.
            network = stored.select(network, "", "rule_size = 2")
        if edges := stored.summary("strongest_edges", network=network, most=_MOST_EDGES).records():
            note = only_top(len(edges), edges[0]["edges"], "links", "psc.network")
            views.append(View(_network(edges, name), setting.label, note))
    caption = (
        "An arrow says that inspections which find one item tend to find the other. It is thicker the more "
        "often "
        "they do (confidence), and its colour says how many times the usual rate that is (lift). Each "
        "arrow has "
        "the figures of its own two items. A dashed one is a rule only together with further items."
    )
    return [Chart("psc-network", "Deficiencies found together", caption, views)] if views else []


def _network(edges: list[Row], name: Namer) -> Spec:
    links = Counter(edge[end] for edge in edges for end in ("source", "target"))
    places = {item: at for at, item in enumerate(sorted(links))}
    nodes = []
    for item, at in places.items():
        # Two arcs with even steps down, so that no two names overlap.
        on_left = math.ceil(len(places) / 2)
        side, step, steps = (-1, at, on_left) if at < on_left else (1, at - on_left, len(places) - on_left)
        down = (2 * step + 1) / steps - 1
        across = side * math.sqrt(1 - 0.8 * down**2)
        nodes.append({"place": at, "item": name(item), "u": across, "v": down, "links": links[item]})
    arrows = [
        {
            "source": places[edge["source"]],
            "target": places[edge["target"]],
            "confidence": edge["confidence"],
            "lift": edge["lift"],
            "is_rule": edge["rule_size"] == 2,
            "tip": f"{name(edge['source'])} \u2192 {name(edge['target'])}: "
            f"confidence {percent(edge['confidence'])}, lift {edge['lift']:.2f}",
        }
        for edge in reversed(edges)
    ]
    return vega_chart("network", nodes=nodes, edges=arrows) | {
        "height": min(22 * len(nodes) + 200, 13 * len(nodes) + 360)
    }

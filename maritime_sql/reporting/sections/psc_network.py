"""The network of deficiencies that go together."""

import math
from collections import Counter
from collections.abc import Sequence

from maritime_sql.reporting.charts import vega_chart
from maritime_sql.reporting.parts import Figure, Row, Spec, View
from maritime_sql.reporting.sections.mined import Namer, Setting
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import only_top, percent

_MOST_EDGES = 40


def network_figures(stored: Stored, settings: Sequence[Setting], name: Namer) -> list[Figure]:
    """One figure, or none without edges."""
    views = []
    for setting in settings if stored.has("psc.network") else ():
        if edges := stored.rows("report/network", setting_id=setting.id, most=_MOST_EDGES):
            note = only_top(
                len(edges), edges[0]["edges"], "links", "how far they exceed chance", "psc.network"
            )
            views.append(View(_network(edges, name), setting.label, note))
    caption = (
        "An arrow runs from an item on the left of a rule to the one on its right, and is thicker for higher "
        "confidence. Point at an item to see its own links."
    )
    return [Figure("psc-network", "Deficiency network", caption, views)] if views else []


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
            "tip": f"{name(edge['source'])}{' with others' * (edge['rule_size'] > 2)} \u2192 "
            f"{name(edge['target'])}: confidence {percent(edge['confidence'])}, "
            f"lift {edge['lift']:.2f} (rule {edge['rule_id']})",
        }
        for edge in reversed(edges)
    ]
    return vega_chart("network", nodes=nodes, edges=arrows) | {
        "height": min(22 * len(nodes) + 200, 13 * len(nodes) + 360)
    }

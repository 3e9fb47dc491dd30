"""The tables of `cooccur` as users see them, cut to the chosen ships."""

from typing import Any

from maritime_sql.analyses.cooccur.instances import Instances, cell_centres
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.mining.miner import Mined
from maritime_sql.results.result import Preview
from maritime_sql.tracks.selection import Selector

Tables = dict[str, Table | None]

_WITH_DETAILS = ("instances", "slots", "ship_supports", "top_sets_by_size")
_OPTIONAL = (*_WITH_DETAILS, "top_rules_by_size", "fleets", "candidate_supports", "candidate_confidences")


def make_tables(
    runner: Runner,
    mined: Mined,
    ranked: Table | None,
    fleets: Table | None,
    instances: Instances,
    vessels: Table,
    selector: Selector,
) -> tuple[Tables, dict[str, Any]]:
    """The tables, and the facts that are counted from them."""
    transactions = instances.transactions
    inputs = instances.grid.values | instances.visits | {"items": transactions.items, "vessels": vessels}
    tables: Tables = dict.fromkeys(_OPTIONAL) | mined.tables

    def output(name: str, **arguments: object) -> Table:
        given = {key: table for key, table in tables.items() if table}
        return runner.output("cooccur/tables", name, **inputs | given | arguments)

    tables["itemsets"] = runner.output(
        "cooccur/tables", "itemsets", mined_itemsets=mined.tables["itemsets"], ranked=ranked
    )
    tables["fleets"] = fleets
    facts: dict[str, Any] = {}
    for owner, members in (("itemset", "set_members"), ("rule", "rule_members")):
        if selector.vessel_ids and (whole := tables[f"{owner}s"]):
            kept = selector.results(whole, f"{owner}_id", ships=output(members), times=None)
            tables[f"{owner}s"], facts[f"{owner}s"] = kept, kept.count()
            for name in (f"{owner}_items", f"{owner}_transactions"):
                rows = tables[name]
                tables[name] = rows and selector.details(rows, kept, f"{owner}_id", order="ALL")
        if listed := tables[f"{owner}_transactions"]:
            if "cell_centres" not in inputs:
                inputs["cell_centres"] = cell_centres(runner, transactions.shared, instances.grid)
            tables[f"{owner}_transactions"] = output("listed_instances", listed=listed)
    tables["ships"] = output("ships")
    if ranked:
        inputs |= {"chosen_itemsets": tables["itemsets"], "transactions": transactions.total}
        tables |= {name: output(name) for name in _WITH_DETAILS}
        tables["top_rules_by_size"] = tables["rules"] and output("top_rules_by_size")
        if selector.vessel_ids:
            tables["fleets"] = output("chosen_fleets", vessel_ids=selector.vessel_ids)
        facts |= output("company").record()
    return tables, facts


def previews(runner: Runner, tables: Tables, facts: dict[str, Any]) -> list[Preview]:
    titles = {"top_itemsets": "Most frequent sets"}
    if facts.get("sailing_sets"):
        titles = {"top_ranked": "Top sets, by the time that their ships sailed together"}
    elif "sailing_sets" in facts:
        titles = {"top_ranked": "Top sets, by how often their ships were in one cell at the same moment"}
    if tables["rules"]:
        titles["top_rules"] = "Most confident rules, by the lower end of the 95% interval"
    # The better form of a chosen ship's set may not have that ship.
    with_variants = "ships" in facts["selection"]
    top = runner.run("cooccur/previews", *titles, **tables, with_variants=with_variants)
    return [Preview(title, top[name]) for name, title in titles.items()]

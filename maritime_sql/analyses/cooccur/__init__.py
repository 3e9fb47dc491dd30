"""Ships that keep appearing together: grid, instance sets, Apriori, rules."""

from maritime_sql.analyses.cooccur.details import add_details
from maritime_sql.analyses.cooccur.grid import Grid, grid_positions
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step
from maritime_sql.mining import Mined, mine
from maritime_sql.options.cooccur import CooccurOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.tracks.cleaning import prepare_positions
from maritime_sql.units import counted


@public(CooccurOptions)
def cooccur(runner: DuckRunner, source: object, options: CooccurOptions) -> Findings:
    """Find sets of ships that are often in one cell in one time slot, and rules among them.

    >>> import maritime_sql
    >>> from maritime_sql.samples import NEW_YORK_AIS
    >>> found = maritime_sql.cooccur(NEW_YORK_AIS, min_count=50)
    >>> found.itemsets.filter("rank = 1").select("items, days").fetchall()
    [(['338203434', '338361433'], 6)]
    """
    need_speed = options.min_speed > 0 or not (options.cell or options.divisions)
    prepared = prepare_positions(runner, source, options, need_speed=need_speed)
    grid = grid_positions(runner, options)
    runner.view("cooccur/ship_labels", "item_labels")
    if options.details:
        runner.table("cooccur/visits")
    runner.alias("visits" if options.details else "sightings", "basket_items")

    def keep_recurring() -> None:
        runner.table("cooccur/slot_counts", **grid.values)
        runner.view("cooccur/recurring", "passing", min_slots=options.min_slots)

    mined = mine(
        runner,
        options,
        min_size=2,
        item_labels=True,
        is_distinct=options.details,
        screen=keep_recurring if options.min_slots > 1 or options.details else None,
    )
    runner.table("cooccur/named_ships")
    tables = mined.tables | {"instances": None} | _describe_sets(runner, options, grid, mined)
    runner.view("cooccur/display_names")
    runner.table(Step("cooccur/cooccur_rejects", "SELECT * FROM rejects"))
    tables |= {"ships": "named_ships", "cooccur_rejects": "cooccur_rejects"}

    moving = f" moving at {options.min_speed:g} kn or more" if options.min_speed else ""
    gridded = f"{counted(mined.items, 'ship')}{moving} made {counted(mined.transactions, 'instance')}"
    summary = [*prepared.summary, f"{gridded} in {grid.description}.", *mined.summary]
    summary += _explain_filters(runner, options, mined)
    previews = [Preview("Most frequent sets", "cooccur/top_itemsets")]
    if options.details:
        previews = [Preview("Ships most in company, by days times together_share", "cooccur/top_details")]
    previews += [Preview("Surest rules", "cooccur/top_rules")] if options.rules else []
    chosen = {"cell": grid.cell, "min_support": mined.min_support, "min_confidence": mined.min_confidence}
    return Findings("cooccur", tables, summary, previews, chosen=chosen)


def _describe_sets(runner: Runner, options: CooccurOptions, grid: Grid, mined: Mined) -> dict[str, str]:
    """Turn instance keys back into times and places."""
    tables: dict[str, str] = {}
    if options.details or options.list_transactions:
        runner.table("cooccur/cell_centres", **grid.values)
    if options.details:
        add_details(runner, grid)
        runner.view("cooccur/instances", **grid.values)
        tables |= {"itemsets": "details", "instances": "instances"}
    for owner in ("itemset", "rule"):
        if listed := mined.tables[f"{owner}_transactions"]:
            runner.alias(listed, "listed_transactions")
            runner.table("cooccur/listed_instances", f"{owner}_instances", **grid.values)
            tables[f"{owner}_transactions"] = f"{owner}_instances"
    return tables


def _explain_filters(runner: Runner, options: CooccurOptions, mined: Mined) -> list[str]:
    if mined.itemsets:
        return []
    if options.min_speed and not mined.transactions:
        return ["No position is that fast; --min-speed 0 keeps them all."]
    most_slots = Step("cooccur/most_slots", "SELECT coalesce(max(slots), 0) FROM slot_counts")
    (slots,) = runner.row(most_slots) if options.min_slots > 1 else (0,)
    if 0 < slots < options.min_slots:
        return [f"No set met in {options.min_slots} different slots; --min-slots {slots} would give one."]
    return []

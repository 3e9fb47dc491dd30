"""`psc rules`: deficiencies that go together, or that go with a kind of ship or with detention."""

from collections.abc import Iterator

from maritime_sql.analyses.psc import summary
from maritime_sql.analyses.psc.dimensions import Dimensions, columns_behind
from maritime_sql.analyses.psc.names import resolve_item
from maritime_sql.analyses.psc.reading import open_source
from maritime_sql.analyses.psc.settings import RulesConfig, Settings, Stratum
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import BudgetError, InputError, OptionError, option_name
from maritime_sql.mining.config import MiningConfig
from maritime_sql.options.psc import PscRulesOptions, threshold_pairs
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public

_DETAINED = "detained"
_MOST_STRATA = 1000
_SETTINGS_SHOWN = 12


@public(PscRulesOptions)
def psc_rules(runner: DuckRunner, source: object, options: PscRulesOptions) -> Findings:
    """Frequent sets and rules among deficiencies, and the edges of their network."""
    opened = open_source(runner, source, options)
    given = {"attribute": options.attribute, "by": [options.by], "stability": [options.stability]}
    named = {option: [name for name in names if name] for option, names in given.items()}
    dimensions = Dimensions.of(opened.columns if any(named.values()) else (), options)
    attributes, by, period = (dimensions.resolve(names, option) for option, names in named.items())
    history = opened.read(columns_behind([*attributes, *by, *period])).coded(runner)
    targets = tuple(_target(history.names, text, options.level) for text in options.target)

    inspections, size = history.inspections, history.size
    if with_detention := _DETAINED in targets:
        inspections = runner.output(
            "psc/transactions", "with_outcome", inspections=inspections, is_mixed=history.is_mixed
        )
        if not (size := inspections.count()):
            raise InputError(
                f"{option_name('target', _DETAINED)} needs inspections with an outcome, and the data does "
                "not say which ships were detained. Name that column with "
                f"{option_name('column', 'detained=NAME')}."
            )
    has_traits = with_detention or bool(attributes)
    strata = dimensions.values(runner, inspections, by or ["all"])
    items = runner.run(
        "psc/transactions",
        *("labels", "baskets", "exclusive_pairs", "left_only_items", "size_counts", "named_items"),
        deficiencies=history.deficiencies,
        codes=history.codes,
        names=history.names,
        inspections=inspections,
        attributes=dimensions.values(runner, inspections, attributes),
        strata=strata,
        with_codes=options.level != "category",
        with_categories=options.level != "code",
        with_detention=with_detention,
        has_traits=has_traits,
    )
    mining = MiningConfig.of(options)._replace(
        target=targets, confident_sets=options.denominator == "containing"
    )
    settings = Settings(
        runner,
        RulesConfig(
            mining, threshold_pairs(options.thresholds), is_stratified=bool(by), has_traits=has_traits
        ),
        strata=strata,
        labels=items.labels,
        names=history.names,
        size_counts=items.size_counts,
        exclusive_pairs=items.exclusive_pairs if options.level == "both" else None,
        left_only_items=items.left_only_items if attributes else None,
    )
    periods = dimensions.values(runner, inspections, period) if period else None
    if by:
        for stratum in _strata(runner, by[0], items.baskets, strata, items.size_counts, periods):
            settings.mine(stratum)
    else:
        settings.mine(Stratum(None, size, items.baskets, periods))

    tables = settings.tables() | {"items": items.named_items, "rules_rejects": history.rejects}
    facts = (
        history.facts
        | settings.facts()
        | {"level": options.level, "targets_detention": with_detention, "period": "".join(period)}
    )
    previews = _previews(runner, tables, history.names, facts, is_stratified=bool(by))
    return Findings(
        "psc",
        tables,
        summary.of_rules(facts),
        [Preview(summary.heading(title, history.caveats), table) for title, table in previews],
        facts=facts,
        conclusion=summary.rules_conclusion(facts),
        caveats=history.caveats,
    )


def _target(names: Table, text: str, level: str) -> str:
    if text.strip().lower() in (_DETAINED, "detention"):
        return _DETAINED
    item = resolve_item(names, text, "target", level)
    kind = "category" if len(item) == 2 else "code"
    if level not in (kind, "both"):
        raise OptionError(
            f"{option_name('target', text)} is a {kind}, so it needs {option_name('level', kind)} or "
            f"{option_name('level', 'both')}."
        )
    return item


def _strata(
    runner: Runner, by: str, baskets: Table, strata: Table, size_counts: Table, periods: Table | None
) -> Iterator[Stratum]:
    sizes = runner.output("psc/transactions", "stratum_sizes", size_counts=size_counts).rows()
    if len(sizes) > _MOST_STRATA:
        raise BudgetError(
            f"{option_name('by', by)} has {len(sizes):,} values, and the limit is {_MOST_STRATA:,}. "
            f"Use a coarser column, or {option_name('attribute', by)}."
        )
    in_order = runner.output("psc/transactions", "stratified_baskets", baskets=baskets, strata=strata)
    for name, size in sizes:
        wanted = ["stratum_baskets", *(["stratum_periods"] if periods else [])]
        own = runner.run(
            "psc/transactions",
            *wanted,
            stratified_baskets=in_order,
            strata=strata,
            periods=periods,
            stratum=name,
        )
        yield Stratum(name, size, own.stratum_baskets, own.get("stratum_periods"), len(sizes))


def _previews(
    runner: Runner,
    tables: dict[str, Table | None],
    names: Table,
    facts: dict[str, object],
    *,
    is_stratified: bool,
) -> list[tuple[str, Table]]:
    """The printed tables with their titles. Their totals are added to the facts."""
    hidden = [] if is_stratified else ["stratum"]
    previews = []
    if facts["settings"] != 1:
        first = runner.output(
            "psc/rules", "first_settings", settings=tables["settings"], most=_SETTINGS_SHOWN
        )
        previews.append(("Settings, in order from the first", summary.without(runner, first, hidden)))
    if not tables["rules"]:
        return previews
    top = runner.run("psc/rules", "top_rules", "totals", rules=tables["rules"], names=names)
    facts |= top.totals.record()
    hidden_here = ["rule_id", *hidden, *([] if facts["shuffled_rules"] else ["shuffled_lift"])]
    previews.append((summary.RULES_HEADING, summary.without(runner, top.top_rules, hidden_here)))
    if tables["stability"]:
        known = {name: tables[name] for name in ("stability", "rule_periods")}
        over_time = runner.run("psc/stability", "totals", "printed", top_rules=top.top_rules, **known)
        facts |= over_time.totals.record()
        title = f"The same rules by {facts['period']}: lowest and highest figures"
        previews.append((title, summary.without(runner, over_time.printed, hidden)))
    return previews

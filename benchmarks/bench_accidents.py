"""The immune genetic algorithm against exact search, plainer searches and NiaARM. Medians of ten seeds."""

import time
from collections.abc import Callable
from functools import cache, partial
from statistics import median
from typing import NamedTuple
from unittest import mock

import numpy as np

from benchmarks.harness import DATA, SHARED, check_equal, ours, row, side_by_side
from benchmarks.peers import accidents_searches
from benchmarks.peers.accidents_planted import planted
from maritime_sql import BudgetError, accidents
from maritime_sql.analyses.accidents.search import tables
from maritime_sql.analyses.accidents.search.evolution import Evolution
from maritime_sql.analyses.accidents.search.harvest import harvest
from maritime_sql.analyses.accidents.search.memory import Memory
from maritime_sql.analyses.accidents.search.space import Space
from maritime_sql.options.accidents import AccidentsOptions
from maritime_sql.samples import SYNTHETIC_ACCIDENTS

SEEDS = range(10)
DATA_SEED = 7
"""The defaults were tuned on seeds 0 to 3."""
OPTIONS = AccidentsOptions()
Rule = tuple[tuple[str, ...], str]


class Found(NamedTuple):
    rules: set[Rule]
    evaluations: int
    seconds: float


def synthetic(factors: int, records: int, causes_per_record: int):
    made = planted(DATA, factors, records, causes_per_record, DATA_SEED)
    return made.accidents, {"weights": made.weights, "level": "factor"}, made.rules


INPUTS = {
    "1,032 synthetic collisions": lambda: (SYNTHETIC_ACCIDENTS, {}, set()),
    "HFACS, 709 reports": lambda: (SHARED / "data/accidents/maib*", {}, set()),
    "Coast Guard, 78,316 vessels": lambda: (SHARED / "data/accidents/uscg*", {}, set()),
    "9 factors, 50,000 records": partial(synthetic, 9, 50_000, 4),
    "12 factors, 50,000 records": partial(synthetic, 12, 50_000, 4),
}


def rules_of(result) -> set[Rule]:
    return {
        (tuple(left), right) for left, (right,) in result.rules.select("antecedent, consequent").fetchall()
    }


def run_keeping_space(source, settings, method: str):
    """A run's result, and the bitmaps that it prepared, so that each seed's search can be timed alone."""
    with mock.patch.object(tables, "run_searches", wraps=tables.run_searches) as spy:
        result = accidents(source, method=method, perturbations=0, **settings)
    return result, spy.call_args.args[1]


@cache
def solved(name: str):
    source, settings, _ = INPUTS[name]()
    return run_keeping_space(source, settings, "exact")


def searched(space: Space, seed: int, search: Callable = lambda *given: Evolution(*given).run()) -> Found:
    started_s = time.perf_counter()
    memory = Memory(space, OPTIONS)
    search(memory, OPTIONS, np.random.default_rng([seed, 1]))
    cells, rights = harvest(memory, OPTIONS)
    seconds = time.perf_counter() - started_s
    rows = tables.rule_table(memory, cells, rights).to_pylist()
    rules = {(tuple(sorted(row["antecedent"])), row["consequent"][0]) for row in rows}
    return Found(rules, memory.evaluations, seconds)


def recall() -> None:
    """Rules found, beside a plain genetic algorithm and random search with as many evaluations."""
    for name in INPUTS:
        result, space = solved(name)
        exact = rules_of(result)
        immune = [searched(space, seed) for seed in SEEDS]
        evaluations = median(run.evaluations for run in immune)
        left_sides = np.prod(space.alleles + 1.0) - 1
        shares = [len(run.rules & exact) / len(exact) for run in immune]
        others = []
        for search in (accidents_searches.plain_genetic, accidents_searches.random_search):
            runs = [
                searched(space, seed, partial(search, evaluations=immune[seed].evaluations)) for seed in SEEDS
            ]
            share = median(len(run.rules & exact) for run in runs) / len(exact)
            others.append(f"{share:.1%} in {median(run.evaluations for run in runs):,.0f}")
        row(
            f"Share of {len(exact):,} exact rules, {name}",
            f"{median(shares):.1%} (least {min(shares):.1%}) in {evaluations:,.0f} evaluations, "
            f"{evaluations / left_sides:.2g} of {left_sides * len(space.rights):.2g} rules",
            "plain genetic; random",
            "; ".join(others),
            "",
        )


def wide() -> None:
    """Forty factors, where exact search passes its budget."""
    source, settings, wanted = synthetic(40, 50_000, 10)
    try:
        accidents(source, method="exact", perturbations=0, **settings)
        exact = "fits its budget"
    except BudgetError:
        exact = "passes its budget"
    result, space = run_keeping_space(source, settings, "iga")
    runs = [searched(space, seed) for seed in SEEDS]
    check_equal("the search alone and the whole run", runs[0].rules, rules_of(result))
    found = [len(wanted & run.rules) for run in runs]
    evaluations, seconds = median(run.evaluations for run in runs), median(run.seconds for run in runs)
    row(
        f"{len(wanted)} planted rules, 40 factors, 50,000 records",
        f"{median(found):g} found (least {min(found)}), {evaluations:,.0f} evaluations in {seconds:.1f} s",
        "exact search",
        exact,
        "",
    )


def niaarm() -> None:
    """Valid non-redundant rules in equal time, and evaluations a second. Reading is not timed."""
    from benchmarks.peers import accidents_niaarm

    for name in (name for name in INPUTS if not name.startswith("9 factors")):
        result, space = solved(name)
        exact, frame = rules_of(result), accidents_niaarm.coded_frame(result.record_items.df())
        our_rules, our_rates, peer_rules, peer_rates = [], [], [], []
        for seed in SEEDS:
            run = searched(space, seed)
            rules, evaluations = accidents_niaarm.search(frame, run.seconds, seed)
            our_rules.append(len(run.rules & exact))
            peer_rules.append(len(rules & exact))
            our_rates.append(run.evaluations / run.seconds)
            peer_rates.append(evaluations / run.seconds)
        row(
            f"Rules in equal time, {name}",
            f"{median(our_rules):,g} of {len(exact):,}",
            "NiaARM",
            f"{median(peer_rules):g}",
            "",
        )
        if "50,000" in name:
            our_rate, peer_rate = median(our_rates), median(peer_rates)
            row(
                f"Evaluations a second, {name}",
                f"{our_rate:,.0f} left sides, each against {len(space.rights)} right sides",
                "NiaARM",
                f"{peer_rate:,.0f} rules",
                f"{our_rate / peer_rate:.0f}x by left sides, "
                f"{our_rate * len(space.rights) / peer_rate:.0f}x by rules",
            )


def whole_process() -> None:
    jobs = {
        "1,032 synthetic collisions": [SYNTHETIC_ACCIDENTS],
        "1,032 synthetic collisions, --paper": [SYNTHETIC_ACCIDENTS, "--paper"],
        "Coast Guard, 78,316 vessels": [SHARED / "data/accidents/uscg*"],
    }
    commands = [ours("accidents", *arguments, "--out", DATA / "accidents_out") for arguments in jobs.values()]
    for name, timing in zip(jobs, side_by_side(*commands), strict=True):
        row(f"accidents, {name}", timing, "", "", "")


JOBS = {"process": whole_process, "recall": recall, "wide": wide, "niaarm": niaarm}

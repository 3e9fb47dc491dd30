"""The immune genetic algorithm against exact search, plainer searches and NiaARM. Medians of ten seeds."""

import time
from collections.abc import Callable
from functools import cache, partial
from statistics import median
from typing import NamedTuple
from unittest import mock

import duckdb
import numpy as np
import pyarrow

from benchmarks.harness import (
    DATA,
    SHARED,
    check_equal,
    digest,
    first_release,
    ours,
    report,
    row,
    side_by_side,
)
from benchmarks.peers import accidents_searches
from benchmarks.peers.accidents_planted import planted
from maritime_sql import BudgetError, accidents
from maritime_sql.analyses.accidents.names import key_of
from maritime_sql.analyses.accidents.search import tables
from maritime_sql.analyses.accidents.search.config import SearchConfig
from maritime_sql.analyses.accidents.search.evolution import Evolution
from maritime_sql.analyses.accidents.search.extraction import extract_rules
from maritime_sql.analyses.accidents.search.memory import Memory
from maritime_sql.analyses.accidents.search.space import Space
from maritime_sql.analyses.accidents.weights import shipped
from maritime_sql.options.accidents import AccidentsOptions
from maritime_sql.samples import SYNTHETIC_ACCIDENTS

SEEDS = range(10)
DATA_SEED = 7
"""The defaults were tuned on seeds 0 to 3."""
CONFIG = SearchConfig.of(AccidentsOptions(), records=0)
PLANTED_TIERS = ("supervision", "organization")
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
    "9 factors, 50,000 records": partial(synthetic, 9, 50_000, 4),
    "12 factors, 50,000 records": partial(synthetic, 12, 50_000, 4),
}
if SHARED.is_dir():
    INPUTS["HFACS, 709 reports"] = lambda: (SHARED / "data/accidents/maib*", {}, set())
    INPUTS["Coast Guard, 78,316 vessels"] = lambda: (SHARED / "data/accidents/uscg*", {}, set())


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
    memory = Memory(space, CONFIG)
    search(memory, CONFIG, np.random.default_rng([seed, 1]))
    entries, rights = extract_rules(memory, CONFIG)
    seconds = time.perf_counter() - started_s
    rows = tables.rule_table(memory, entries, rights).to_pylist()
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
    """Beside the first release. With its test against chance, a default run may take twice as long."""
    source, settings, _ = synthetic(9, 50_000, 4)
    jobs = {
        "1,032 synthetic collisions": [SYNTHETIC_ACCIDENTS],
        "1,032 synthetic collisions, --paper": [SYNTHETIC_ACCIDENTS, "--paper"],
        "9 factors, 50,000 records": [source, "--weights", settings["weights"], "--level", "factor"],
    }
    if SHARED.is_dir():
        jobs["HFACS, 709 reports"] = [SHARED / "data/accidents/maib*"]
        jobs["Coast Guard, 78,316 vessels"] = [SHARED / "data/accidents/uscg*"]
    now, then = DATA / "accidents_out", DATA / "accidents_out_first_release"
    for name, arguments in jobs.items():
        timings = side_by_side(
            ours("accidents", *arguments, "--out", now),
            [*first_release(), "accidents", *arguments, "--out", then],
        )
        # The shipped factors have changed, so only the rules of causes are the same.
        same = "TRUE" if "--weights" in arguments or "HFACS" in name else "level = 'cause'"
        rules = f"(SELECT antecedent, consequent, count FROM '{{}}/accidents/rules.parquet' WHERE {same})"
        check_equal(name, digest(rules.format(now)), digest(rules.format(then)))
        report(f"accidents, {name}", timings[0], "first release", timings[1])


def shuffled(table: pyarrow.Table, seed: int) -> pyarrow.Table:
    """Each column in an order of its own."""
    rng = np.random.default_rng(seed)
    return pyarrow.table(
        [column.take(rng.permutation(len(table))) for column in table.columns], table.column_names
    )


def columns_to_shuffle() -> dict[str, tuple[pyarrow.Table, dict]]:
    rng = np.random.default_rng(DATA_SEED)
    causes = [weight.cause for weight in shipped("hfacs")][::2]
    flags = {cause: (rng.random(700) < rng.uniform(0.05, 0.5)).astype(int).astype(str) for cause in causes}
    inputs = {"700 synthetic HFACS reports": (pyarrow.table(flags), {})}
    if SHARED.is_dir():
        files = f"read_csv('{SHARED}/data/accidents/{{}}*', all_varchar = true, union_by_name = true)"
        hfacs = duckdb.sql(f"FROM {files.format('maib')}").to_arrow_table()
        columns = "COLUMNS('VesselCause|NumberDeaths|NumberInjured|CompleteLoss')"
        coast_guard = duckdb.sql(f"SELECT {columns} FROM {files.format('uscg')}").to_arrow_table()
        inputs["HFACS, 709 reports"] = hfacs.select(hfacs.column_names[6:]), {}
        inputs["Coast Guard, 78,316 vessels"] = coast_guard, {}
        inputs["Coast Guard, --severity none"] = coast_guard, {"severity": "none"}
    return inputs


def false_positives(shuffles: int = 20) -> None:
    """How many runs report a key rule when the columns are shuffled independently, so that none is true."""
    for name, (table, settings) in columns_to_shuffle().items():
        facts = []
        for seed in range(shuffles):
            numbered = shuffled(table, seed).append_column("id", [np.arange(len(table))])
            with accidents(numbered, method="exact", perturbations=0, **settings) as result:
                facts.append(result.run.facts)
        found = sum(each["key_rules"] > 0 for each in facts)
        rules = median(each["rules"] for each in facts)
        row(f"Shuffles with a key rule, {name}", f"{found} of {shuffles}", "median rules", f"{rules:g}", "")


def planted_among_shuffles(shuffles: int = 10) -> None:
    """How often a rule between two factors is key, when one report in ten is given a cause of each."""
    tier_of = {key_of(weight.cause): weight.factor for weight in shipped("hfacs")}
    for name, (table, _) in columns_to_shuffle().items():
        if "HFACS" not in name:
            continue
        found = 0
        for seed in range(shuffles):
            rng, columns = np.random.default_rng(seed), shuffled(table, seed).to_pydict()
            tiers = {cause: tier_of[key_of(cause)] for cause in columns}
            for report_no in rng.choice(len(table), len(table) // 10, replace=False):
                pair = [
                    rng.choice([cause for cause in tiers if tiers[cause] == tier]) for tier in PLANTED_TIERS
                ]
                for cause, values in columns.items():
                    values[report_no] = str(int(cause in pair))
            with accidents(pyarrow.table(columns), level="factor", method="exact", perturbations=0) as result:
                key_rules = result.rules.filter("is_key").select("antecedent || consequent").fetchall()
            found += any({item[:-2] for item in items} == set(PLANTED_TIERS) for (items,) in key_rules)
        row(f"Shuffles in which a planted rule is key, {name}", f"{found} of {shuffles}", "", "", "")


JOBS = {
    "process": whole_process,
    "shuffles": false_positives,
    "planted": planted_among_shuffles,
    "recall": recall,
    "wide": wide,
    "niaarm": niaarm,
}

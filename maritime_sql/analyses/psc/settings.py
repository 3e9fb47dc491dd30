"""Mines at each pair of thresholds, and gathers the results of all pairs and strata in one set of tables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from maritime_sql.analyses.psc.periods import count_sets, rules_by_period
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.errors import BudgetError, option_name
from maritime_sql.mining.config import MiningConfig
from maritime_sql.mining.miner import Mined, MiningFacts, mine
from maritime_sql.mining.thresholds import least_count, rules_meeting, sets_meeting
from maritime_sql.mining.transactions import count_items
from maritime_sql.options.psc import LEAST_CODE_COUNT, LEAST_CODE_SUPPORT

_OWN_TABLES = ("settings", "network", "rule_periods", "stability")
_LONGEST_UNION = 32
_SIGNIFICANCE = 0.05


class RulesConfig(NamedTuple):
    mining: MiningConfig
    threshold_pairs: Sequence[tuple[float, float]]
    is_stratified: bool
    has_traits: bool
    """Whether attributes or detention are among the items."""


class Stratum(NamedTuple):
    """Inspections that are mined together."""

    name: str | None
    size: int
    baskets: Table
    periods: Table | None
    """`inspection_id, value`, for `--stability`."""
    n_strata: int = 1


@dataclass
class Settings:
    """A setting is a stratum with a pair of thresholds. Ids run on from one setting to the next."""

    runner: Runner
    config: RulesConfig
    labels: Table
    names: Table
    strata: Table
    size_counts: Table
    exclusive_pairs: Table | None
    left_only_items: Table | None
    _parts: dict[str, list[Table]] = field(default_factory=lambda: defaultdict(list))
    _passes: list[MiningFacts] = field(default_factory=list)
    _totals: dict[str, int] = field(
        default_factory=lambda: dict.fromkeys(("settings", "itemsets", "rules"), 0)
    )

    @property
    def _is_single(self) -> bool:
        """Then the engine's own tables are the result, and need no copy."""
        return not self.config.is_stratified and len(self.config.threshold_pairs) < 2

    def mine(self, stratum: Stratum) -> None:
        runner = self.runner
        transactions = count_items(
            runner, stratum.baskets, stratum.size, self.labels, keep=stratum.name is None
        )
        for loosest, settings in self._plan(stratum.size):
            mined = mine(runner, transactions, loosest, self.exclusive_pairs, self.left_only_items)
            self._passes.append(mined.facts)
            tables, small_sets = mined.tables, None
            if rules := tables["rules"]:
                small_sets = self._small_sets(mined, loosest, stratum)
                tables["rules"] = self._judged(rules, small_sets, stratum, transactions.n_items)
            for setting in settings:
                self._keep(mined, setting, stratum, small_sets)

    def tables(self) -> dict[str, Table | None]:
        names = dict.fromkeys([*self._parts, *_OWN_TABLES])
        return {name: self.runner.union(self._parts[name]) if self._parts[name] else None for name in names}

    def facts(self) -> dict[str, Any]:
        mining = self._passes[0] if self._is_single else None
        hid_larger_sets = any(facts["hid_larger_sets"] for facts in self._passes)
        limits = {"max_size": self.config.mining.max_size, "hid_larger_sets": hid_larger_sets}
        return self._totals | limits | {"mining": mining, "passes": len(self._passes)}

    def _plan(self, inspections: int) -> list[tuple[MiningConfig, list[MiningConfig]]]:
        """The mining passes, each with the settings that are cut from its results."""
        mining, pairs = self.config.mining, self.config.threshold_pairs
        if not pairs:
            if mining.min_support is None and mining.min_count is None and mining.denominator == "fixed":
                count = max(LEAST_CODE_COUNT, least_count(LEAST_CODE_SUPPORT, inspections))
                mining = mining._replace(min_count=count)
            return [(mining, [mining])]
        wanted = [mining._replace(min_support=s, min_count=None, min_confidence=c) for s, c in pairs]
        # Under other denominators, and for maximal sets, a stricter result is no subset of a looser one.
        if mining.denominator != "fixed" or mining.itemsets == "maximal":
            return [(setting, [setting]) for setting in wanted]
        supports, confidences = zip(*pairs, strict=True)
        return [(wanted[0]._replace(min_support=min(supports), min_confidence=min(confidences)), wanted)]

    def _small_sets(self, mined: Mined, config: MiningConfig, stratum: Stratum) -> Table:
        """The counts of the items and pairs within the rules."""
        if config.itemsets == "all" and config.denominator == "fixed":
            return self.runner.output("psc/rules", "listed_small_sets", itemsets=mined.tables["itemsets"])
        sets = self.runner.output("psc/rules", "needed_sets", mined_rules=mined.tables["rules"])
        whole = self.runner.output("psc/transactions", "one_period", baskets=stratum.baskets)
        return count_sets(self.runner, sets, stratum.baskets, self.labels, whole).set_counts

    def _judged(self, rules: Table, small_sets: Table, stratum: Stratum, n_items: int) -> Table:
        """The rules, each compared with what it would be in shuffled data."""
        runner, name, by_size = self.runner, stratum.name or "all", Outputs()
        if self.config.has_traits:
            traits = runner.output("psc/chance", "trait_sets", mined_rules=rules)
            sizes = runner.output("psc/transactions", "stratum_counts", strata=self.strata, stratum=name)
            by_size = count_sets(runner, traits, stratum.baskets, self.labels, sizes)
        return runner.output(
            "psc/chance",
            "judged_rules",
            mined_rules=rules,
            small_sets=small_sets,
            size_counts=self.size_counts,
            stratum=name,
            has_traits=self.config.has_traits,
            items=n_items,
            significance=_SIGNIFICANCE / stratum.n_strata,
            **by_size,
        )

    def _keep(self, mined: Mined, setting: MiningConfig, stratum: Stratum, small_sets: Table | None) -> None:
        runner, min_count = self.runner, setting.min_count
        if setting.denominator == "fixed" and setting.min_support is not None:
            min_count = least_count(setting.min_support, stratum.size)
        confidence = (
            mined.facts["min_confidence"] if setting.min_confidence is None else setting.min_confidence
        )
        setting = setting._replace(min_count=min_count, min_confidence=confidence)
        found = {"itemsets": mined.facts["itemsets"], "rules": mined.facts["rules"]}
        new_ids = {}
        if not self._is_single:
            new_ids = self._renumber(mined, setting, stratum.size)
            found |= {f"{owner}s": ids.count() for owner, ids in new_ids.items()}
        self._count(found)

        marks = {"setting_id": self._totals["settings"], "stratum": stratum.name}
        tables = {
            name: rows and self._marked(name, rows, new_ids, marks) for name, rows in mined.tables.items()
        }
        thresholds = {name: getattr(setting, name) for name in ("min_support", "min_count", "min_confidence")}
        tables["settings"] = runner.output(
            "psc/rules", "setting", inspections=stratum.size, **marks, **thresholds, **found
        )
        if rules := tables["rules"]:
            tables["network"] = runner.output(
                "psc/rules",
                "network",
                rules=rules,
                small_sets=small_sets,
                names=self.names,
                inspections=stratum.size,
            )
        if rules and stratum.periods:
            tables |= rules_by_period(
                runner, rules, stratum.baskets, self.labels, stratum.periods, setting, stratum.size
            )
        for name, rows in tables.items():
            parts = self._parts[name]
            parts += [rows if self._is_single else rows.materialize()] if rows else []
            if len(parts) >= _LONGEST_UNION:
                parts[:] = [runner.union(parts).materialize()]

    def _renumber(self, mined: Mined, setting: MiningConfig, inspections: int) -> dict[str, Table]:
        """The new id of each set and rule that meets the setting, after those of earlier settings."""
        runner, min_count, meeting = self.runner, setting.min_count or 0, {}
        if itemsets := mined.tables["itemsets"]:
            meeting["itemset"] = sets_meeting(runner, itemsets, min_count)
        if rules := mined.tables["rules"]:
            meeting["rule"] = rules_meeting(
                runner, rules, inspections, min_count, setting.min_confidence or 0
            )
        new_ids = {}
        for owner, rows in meeting.items():
            new_id = f"$earlier + row_number() OVER (ORDER BY {owner}_id)"
            sql = f"SELECT {owner}_id, {new_id} AS new_id FROM {{rows}}"
            earlier = self._totals[f"{owner}s"]
            new_ids[owner] = runner.query(
                "psc/new_ids", sql, portable=False, rows=rows, earlier=earlier
            ).materialize()
        return new_ids

    def _count(self, found: dict[str, int]) -> None:
        for name, count in (found | {"settings": 1}).items():
            self._totals[name] += count
        if max(self._totals["itemsets"], self._totals["rules"]) > (limit := self.config.mining.max_results):
            raise BudgetError(
                "The strata and thresholds together give more sets or rules than "
                f"{option_name('max_results')}, which is {limit:,}. Raise the thresholds, or set "
                f"{option_name('max_size')}."
            )

    def _marked(self, name: str, rows: Table, new_ids: dict[str, Table], marks: dict[str, Any]) -> Table:
        """One of the engine's tables, cut to this setting and with its ids."""
        replaced = (
            ["CAST(t.transaction_id AS VARCHAR) AS inspection_id"] if name.endswith("_transactions") else []
        )
        owner = next((owner for owner in new_ids if name.startswith(owner)), None)
        columns = "t.* EXCLUDE (transaction_id)" if replaced else "t.*"
        source, order = "{rows} AS t", ""
        if owner:
            columns += f" REPLACE (ids.new_id AS {owner}_id)"
            source += f" INNER JOIN {{ids}} ON t.{owner}_id = ids.{owner}_id"
            order = "\nORDER BY ALL"
        added = [
            *replaced,
            "CAST($setting_id AS BIGINT) AS setting_id",
            "CAST($stratum AS VARCHAR) AS stratum",
        ]
        sql = f"SELECT {columns}, {', '.join(added)}\nFROM {source}{order}"
        return self.runner.query(
            f"psc/{name}", sql, portable=False, rows=rows, ids=new_ids.get(owner or ""), **marks
        )

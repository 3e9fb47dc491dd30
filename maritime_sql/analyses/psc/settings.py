"""Mines at each pair of thresholds, and gathers the results of all pairs and strata in one set of tables."""

from dataclasses import dataclass, field, replace

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step
from maritime_sql.errors import BudgetError
from maritime_sql.mining import Mined, mine
from maritime_sql.mining.thresholds import as_parameters, least_count
from maritime_sql.options.psc import PscRulesOptions, threshold_pairs


@dataclass
class Settings:
    """A setting is a stratum with a pair of thresholds. Ids of sets and rules run on through all of them."""

    runner: Runner
    options: PscRulesOptions
    tables: dict[str, str | None] = field(default_factory=dict)
    count: int = 0
    passes: int = 0
    itemsets: int = 0
    rules: int = 0

    @property
    def is_single(self) -> bool:
        """Then the engine's own tables are the result, and need no copy."""
        return not self.options.by and len(self.options.thresholds) < 2

    def mine(self, stratum: str | None, inspections: int) -> Mined:
        """Mine `basket_items` at every pair of thresholds, and return the last pass."""
        options = self.options
        wanted = [
            replace(options, min_support=support, min_count=None, min_confidence=confidence)
            for support, confidence in threshold_pairs(options.thresholds)
        ] or [options]
        # Under other denominators, and for maximal sets, a stricter result is no subset of a looser one.
        if len(wanted) > 1 and options.denominator == "fixed" and options.itemsets != "maximal":
            supports, confidences = zip(*threshold_pairs(options.thresholds), strict=True)
            loosest = replace(wanted[0], min_support=min(supports), min_confidence=min(confidences))
            passes = [(loosest, wanted)]
        else:
            passes = [(setting, [setting]) for setting in wanted]
        for loosest, settings in passes:
            mined = mine(
                self.runner,
                loosest,
                inspections,
                exclusive_pairs=options.level == "both",
                left_only_items=bool(options.attribute),
                confident_sets=options.denominator == "containing",
                item_labels=True,
            )
            self.passes += 1
            for setting in settings:
                self._keep(mined, setting, stratum)
        return mined

    def _keep(self, mined: Mined, setting: PscRulesOptions, stratum: str | None) -> None:
        self.count += 1
        runner, min_count = self.runner, setting.min_count
        if setting.denominator == "fixed" and setting.min_support is not None:
            min_count = least_count(setting.min_support, mined.transactions)
        confidence = mined.min_confidence if setting.min_confidence is None else setting.min_confidence
        limits = {"min_count": min_count or 0, **as_parameters("confidence", confidence or 0)}
        if self.is_single:
            itemsets, rules = mined.itemsets, mined.rules
        else:
            itemsets = runner.table("psc/setting_itemsets", earlier=self.itemsets, **limits)
            rules = runner.table("psc/setting_rules", earlier=self.rules, **limits) if setting.rules else 0
        self.itemsets += itemsets
        self.rules += rules
        if max(self.itemsets, self.rules) > setting.max_results:
            raise BudgetError(
                f"The strata and thresholds together give over --max-results {setting.max_results:,} sets or "
                "rules. Raise the thresholds, or set --max-size."
            )
        keep = runner.table if self.count == 1 else runner.append
        labels = {"setting_id": self.count, "stratum": stratum}
        keep(
            "psc/setting",
            "settings",
            inspections=mined.transactions,
            min_support=setting.min_support,
            min_count=min_count,
            min_confidence=confidence,
            itemsets=itemsets,
            rules=rules,
            **labels,
        )
        for table, name in mined.tables.items():
            self.tables[table] = name and f"psc_{table}"
            if name:
                (runner.view if self.is_single else keep)(
                    self._labelled(table, name), f"psc_{table}", **labels
                )

    def _labelled(self, table: str, name: str) -> Step:
        """One of the engine's tables, cut to this setting and with its ids."""
        owner = next((owner for owner in ("itemset", "rule") if table.startswith(owner)), None)
        spelt = {"transaction_id": "CAST(t.transaction_id AS VARCHAR) AS inspection_id"}
        rows = f"{name} AS t"
        if owner and not self.is_single:
            spelt[f"{owner}_id"] = f"s.new_id AS {owner}_id"
            rows += f" INNER JOIN setting_{owner}s AS s ON t.{owner}_id = s.{owner}_id"
        columns = [spelt.get(column, f"t.{column}") for column in self.runner.columns(name)]
        columns += ["CAST($setting_id AS BIGINT) AS setting_id", "CAST($stratum AS VARCHAR) AS stratum"]
        order = "" if self.is_single else "\nORDER BY ALL"
        return Step(f"psc/psc_{table}", f"SELECT {', '.join(columns)}\nFROM {rows}{order}")

"""What a search says when it would give too many results."""

from maritime_sql.errors import BudgetError, option_name
from maritime_sql.mining.config import MiningConfig


def too_many_sets(config: MiningConfig, cause: str) -> BudgetError:
    hints = []
    if config.itemsets == "all" and config.denominator == "fixed":
        hints.append(f"use {option_name('itemsets', 'closed')} (which lists inseparable items as one set)")
    if config.rules and config.keep_redundant:
        hints.append(f"leave out {option_name('keep_redundant')}")
    hints.append(f"raise {option_name('min_count' if config.min_count else 'min_support')}")
    return _refusal(config, cause, [*hints, f"set {option_name('max_size')}"])


def too_many_rules(config: MiningConfig, cause: str) -> BudgetError:
    hints = [f"raise {option_name('min_confidence')} or the support threshold"]
    hints += [f"set {option_name('max_size')} or {option_name('target')}"]
    hints += [f"lower {option_name('max_consequent')}"] if config.max_consequent > 1 else []
    hints += [f"leave out {option_name('keep_redundant')}"] if config.keep_redundant else []
    return _refusal(config, cause, [*hints, f"use {option_name('rules', False)}"])


def _refusal(config: MiningConfig, cause: str, hints: list[str]) -> BudgetError:
    return BudgetError(
        f"{cause}. That is too many for {option_name('max_results', config.max_results)}. "
        f"To get fewer, {', '.join(hints[:-1])}, or {hints[-1]}."
    )

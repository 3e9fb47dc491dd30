"""What a search says when it would give too many results."""

from maritime_sql.errors import BudgetError
from maritime_sql.mining.config import MiningConfig


def too_many_sets(config: MiningConfig, cause: str) -> BudgetError:
    hints = []
    if config.itemsets == "all" and config.denominator == "fixed":
        hints.append("use --itemsets closed, which lists items that always occur together only once")
    if config.rules and config.keep_redundant:
        hints.append("leave out --keep-redundant")
    hints += [f"raise --min-{'count' if config.min_count else 'support'}", "set --max-size"]
    return _refusal(config, cause, hints)


def too_many_rules(config: MiningConfig, cause: str) -> BudgetError:
    hints = ["raise --min-confidence or the support threshold", "set --max-size or --target"]
    hints += ["lower --max-consequent"] if config.max_consequent > 1 else []
    hints += ["leave out --keep-redundant"] if config.keep_redundant else []
    return _refusal(config, cause, [*hints, "use --no-rules"])


def _refusal(config: MiningConfig, cause: str, hints: list[str]) -> BudgetError:
    return BudgetError(
        f"{cause}, which is too many for --max-results {config.max_results:,}. "
        f"To get fewer, {', '.join(hints[:-1])}, or {hints[-1]}."
    )

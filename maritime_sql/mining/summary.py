"""The sentences that describe a mining run, made from its facts."""

from maritime_sql.mining.miner import CountHint, MiningFacts, RuleHint
from maritime_sql.mining.thresholds import rounded_down
from maritime_sql.units import counted


def conclusion(facts: MiningFacts) -> str:
    kind = "frequent" if facts["kind"] == "all" else facts["kind"]
    threshold = f"count {facts['min_count']:,}"
    if facts["min_support"] is not None:
        support = f"support {facts['min_support']:.4g}"
        is_fixed = facts["denominator"] == "fixed"
        threshold = f"{support} ({threshold})" if is_fixed else f"{facts['denominator']} {support}"
    found = f"{counted(facts['itemsets'], f'{kind} set')} at {threshold}"
    if facts["with_rules"]:
        found += f", and {counted(facts['rules'], 'rule')} at confidence {facts['min_confidence']:.4g}"
        found += f" and lift {facts['min_lift']:g}" if facts["min_lift"] else ""
    return f"Found {found}."


def notes(facts: MiningFacts) -> list[str]:
    """What a limit hid, and which threshold would give a result where there is none."""
    sentences = []
    if facts["hid_larger_sets"]:
        sentences.append(
            f"--max-size {facts['max_size']} hid larger sets. Raise it or leave it out to see them."
        )
    if hint := facts["hint"]:
        sentences.append(_no_rule(facts, hint) if hint["missing"] == "rule" else _no_set(facts, hint))
    return sentences


def _no_set(facts: MiningFacts, hint: CountHint) -> str:
    missing, best_count = hint["missing"], hint["best_count"]
    if not best_count:
        return f"The input holds no {missing} at all, so no threshold would give one."
    if best_count >= facts["min_count"]:
        return "No pair is kept. Lower the support or confidence threshold."
    option = f"--min-count {best_count}"
    if facts["min_support"] is not None:
        option = f"--min-support {rounded_down(best_count / hint['denominator'])}"
    return f"No {missing} is that frequent. The highest count is {best_count:,}, so {option} would give one."


def _no_rule(facts: MiningFacts, hint: RuleHint) -> str:
    confidence, lift, min_lift = hint["best_confidence"], hint["best_lift"], facts["min_lift"]
    is_too_weak = confidence < (facts["min_confidence"] or 0)
    options = [f"--min-confidence {rounded_down(confidence)}"] if is_too_weak else []
    if min_lift and (is_too_weak or lift >= min_lift):
        options.append("--min-lift 0")
    elif min_lift:
        options.append(f"--min-lift {rounded_down(lift)} --min-confidence 0")
    return f"No rule meets the thresholds; {' '.join(options)} would give one."

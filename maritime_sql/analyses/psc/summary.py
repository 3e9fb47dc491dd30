"""The sentences and headings of the port state control commands, made from the facts of a run."""

from collections.abc import Collection, Mapping
from typing import Any

from maritime_sql.analyses.psc.outcomes import caveats_of
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import identifier
from maritime_sql.engine.tables import Table
from maritime_sql.options.psc import SuggestOptions
from maritime_sql.results.caveats import SENTENCES, Caveat
from maritime_sql.units import counted

Facts = Mapping[str, Any]

RULES_HEADING = "Top rules by excess, the number of inspections beyond chance, without their longer variants"

_MOST_CLUES_NAMED = 8
_USUAL_HIGHEST_DETENTION_RATE = 0.4
_FEWEST_TO_DOUBT = 50
_IN_HEADINGS: dict[Caveat, str] = {
    "detained_only": "detained ships only",
    "mixed_detention_list": "a list of detentions mixed with full inspections",
}


def heading(title: str, caveats: Collection[Caveat]) -> str:
    return title + "".join(f" ({_IN_HEADINGS[caveat]})" for caveat in caveats)


def without(runner: Runner, table: Table, columns: Collection[str]) -> Table:
    """A printed table without the columns that say nothing in this run."""
    if not columns:
        return table
    sql = f"SELECT * EXCLUDE ({', '.join(map(identifier, columns))}) FROM {{rows}}"
    return runner.query("psc/printed", sql, portable=False, rows=table)


def contents(facts: Facts) -> str:
    first, last = facts["first_date"], facts["last_date"]
    span = "" if first is None else f", on {first}" if first == last else f", from {first} to {last}"
    return f"The data holds {_totals(facts)}{span}."


def unreadable_values(problem: Facts) -> str:
    affected = counted(problem["unreadable"], "inspection has", "inspections have")
    return f"{affected} an unreadable {problem['field']}, such as {problem['example']!r}"


def unmatched_ids(found: Facts) -> str:
    ids = counted(found["unmatched"], "id")
    return f"The table of inspections lacks {ids} of deficiencies, such as {found['example']}"


def of_load(facts: Facts) -> list[str]:
    sentences, whole = _reading(facts), facts.get("stored", facts)
    if invalid := facts["invalid_imos"]:
        sentences.append(
            f"{counted(invalid, 'inspection has', 'inspections have')} an IMO number with a wrong check "
            f"digit, such as {facts['invalid_imo_example']}. The column imo_is_valid marks them."
        )
    if "stored" in facts:
        new = facts["inspections"] - facts["already_stored"]
        sentences.append(
            f"{counted(new, 'inspection is', 'inspections are')} new. The store now holds {_totals(whole)}."
        )
        sentences += _differences(facts)
    if not whole["deficiencies"]:
        sentences.append("There are no deficiencies yet. Load their file next, or use --column code=NAME.")
    return [*sentences, *_outcomes(whole)]


def profile_heading(facts: Facts) -> str:
    shown = (
        f"; {facts['hidden_groups']:,} more groups are in the table profile" if facts["hidden_groups"] else ""
    )
    return f"Deficiencies and detentions by group, with 95% intervals{shown}"


def profile_conclusion(facts: Facts) -> str:
    if facts["ave_def"] is None:
        return "No inspection has a known number of deficiencies."
    subject = "A detained ship" if "detained_only" in caveats_of(facts) else "An inspection"
    subject = "A full inspection" if facts["is_of_full_inspections"] else subject
    return f"{subject} had {facts['ave_def']:.1f} deficiencies on average."


def of_profile(facts: Facts, tells_detention: bool) -> list[str]:
    sentences = [*_reading(facts), *_outcomes(facts), profile_conclusion(facts)]
    if tells_detention and None not in (facts["ave_def_detained"], facts["def_per_det"]):
        sentences.append(
            f"A detained ship had {facts['ave_def_detained']:.1f}. The PSC paper's Def/Det is "
            f"{facts['def_per_det']:.1f}: it divides the deficiencies of all inspections, detained or not, "
            "by the detentions."
        )
    return sentences


def rules_conclusion(facts: Facts) -> str:
    from maritime_sql.mining.summary import conclusion

    if facts["mining"]:
        return conclusion(facts["mining"])
    found = f"{counted(facts['itemsets'], 'set')} and {counted(facts['rules'], 'rule')}"
    passes = counted(facts["passes"], "mining pass", "mining passes")
    return f"Found {found} over {counted(facts['settings'], 'setting')}, in {passes}."


def of_rules(facts: Facts) -> list[str]:
    from maritime_sql.mining.summary import notes

    caveats = caveats_of(facts)
    outcomes = _outcomes(facts) if facts["targets_detention"] else [SENTENCES[caveat] for caveat in caveats]
    sentences = [*_reading(facts), *outcomes, rules_conclusion(facts)]
    if facts["targets_detention"] and "detained_only" in caveats:
        return [
            *sentences,
            "No rule can tell what leads to detention without inspections of ships that were released.",
        ]
    if facts["targets_detention"] and caveats:
        sentences.append("Only the full inspections were mined.")
    if facts["mining"]:
        sentences += notes(facts["mining"])
    elif facts["hid_larger_sets"]:
        sentences.append(f"--max-size {facts['max_size']} hid larger sets.")
    if facts["rules"]:
        sentences += [_chance(facts), *_stability(facts), *_naming(facts)]
    elif "rules_beating_chance" in facts and not facts["mining"]:
        sentences.append(
            "No rule meets any of the thresholds. A run with one setting says which would give one."
        )
    return sentences


def merely_common(caveats: Collection[Caveat]) -> str:
    """The reason for a suggestion that no clue raised."""
    if "detained_only" in caveats:
        return "common among detained ships"
    return "common in this data" if caveats else "common in all inspections"


def ship_in_words(options: SuggestOptions) -> str:
    age = "" if options.age is None else f"{options.age}-year-old "
    details = [
        options.tonnage and f"of {options.tonnage:,} gross tons",
        options.deadweight and f"of {options.deadweight:,} tonnes deadweight",
        options.flag and f"under the flag {options.flag}",
        options.port and f"in {options.port}",
        options.found and f"with {', '.join(options.found)} found",
    ]
    return " ".join([f"this {age}{options.ship_type or 'ship'}", *(str(each) for each in details if each)])


def suggestions_conclusion(facts: Facts) -> str:
    if "suggestions" not in facts:
        return _evaluation(facts)[-1]
    if facts["first_suggestion"]:
        return f"The first thing to check is {facts['first_suggestion']}."
    return f"Made {counted(facts['suggestions'], 'suggestion')} for {counted(facts['ships_asked'], 'ship')}."


def of_suggestions(facts: Facts) -> list[str]:
    sentences = [*_reading(facts), *(SENTENCES[caveat] for caveat in caveats_of(facts)), *_evaluation(facts)]
    if "suggestions" not in facts:
        return sentences
    if facts["ships_file"]:
        sentences += [f"--ships: {sentence}" for sentence in _reading(facts["ships_file"])]
    elif facts["used_clues"]:
        sentences.append(f"The suggestions go by {'; '.join(facts['used_clues'])}.")
    else:
        sentences.append(
            "With nothing to go by, these are simply the commonest. See --found, --ship-type and --age."
        )
    if unused := facts["unused_clues"]:
        more = f"; and {len(unused) - _MOST_CLUES_NAMED:,} more" * (len(unused) > _MOST_CLUES_NAMED)
        sentences.append(
            "These are not in the history, so they were not used: "
            f"{'; '.join(unused[:_MOST_CLUES_NAMED])}{more}."
        )
    return [*sentences, suggestions_conclusion(facts), *_naming(facts)]


def _totals(facts: Facts) -> str:
    deficiencies = counted(facts["deficiencies"], "deficiency", "deficiencies")
    return f"{counted(facts['inspections'], 'inspection')} with {deficiencies}"


def _reading(facts: Facts) -> list[str]:
    sentences = [*(_files(facts) if "tally" in facts else []), contents(facts)]
    if copies := facts.get("copies"):
        sentences.append(
            f"{counted(copies, 'more deficiency was a copy', 'more deficiencies were copies')} from another "
            "file."
        )
    if found := facts.get("unmatched"):
        sentences.append(f"{unmatched_ids(found)}. They are kept as inspections too.")
    sentences += [
        f"{unreadable_values(problem)}, which counts as unknown." for problem in facts.get("unreadable", ())
    ]
    if miscounted := facts.get("miscounted"):
        sentences.append(
            f"In {counted(miscounted, 'inspection')}, the stated number of deficiencies is not the number "
            "of codes. The codes are counted."
        )
    if uncoded := facts.get("uncoded"):
        sentences.append(
            f"{counted(uncoded, 'inspection is', 'inspections are')} left out for lack of deficiency codes."
        )
    elif unknown := facts["without_count"]:
        sentences.append(
            f"{counted(unknown, 'inspection has', 'inspections have')} no number of deficiencies, and no "
            "part in averages."
        )
    if "listed_names" in facts:
        unused = facts["unused_names"]
        left_out = f" {counted(unused, 'row')} had no code, no name or a repeated code." if unused else ""
        sentences.append(f"--codes gave {counted(facts['listed_names'], 'name')}.{left_out}")
    return sentences


def _files(facts: Facts) -> list[str]:
    from maritime_sql.ingest.summary import column_sentences
    from maritime_sql.ingest.tally import Tally

    columns = (sentence for layout in facts["columns"] for sentence in column_sentences(layout))
    return [*facts["file_notes"], *dict.fromkeys(columns), Tally(**facts["tally"]).sentence()]


def _differences(facts: Facts) -> list[str]:
    if not (differing := facts["differing"]):
        return []
    such = f"{counted(differing, 'inspection')}, such as {facts['differing_example']}"
    if facts["is_update"]:
        return [f"Updated {such}."]
    return [
        f"This input contradicts what is stored for {such}, and the stored version was kept. --update "
        "applies the new one, and --replace removes all earlier loads. Files that each hold a part of one "
        "inspection's deficiencies must be loaded together."
    ]


def _outcomes(facts: Facts) -> list[str]:
    caveats, listed = caveats_of(facts), facts["listed_detentions"]
    with_outcome, detentions = facts["full_with_outcome"], facts["full_detentions"]
    sentences = [SENTENCES[caveat] for caveat in caveats]
    if "detained_only" in caveats:
        return [*sentences, "Its detention rates mean nothing."]
    if listed:
        sentences.append(
            f"Detention rates leave out the {counted(listed, 'detention')} from the list. If those files are "
            "a true part of the full inspections, read them with --no-detention-list."
        )
    if not with_outcome:
        whose = "The other data" if listed else "The data"
        return [
            *sentences,
            f"{whose} does not say which ships were detained. --column detained=NAME names such a column.",
        ]
    noun = "full inspection" if listed else "inspection"
    rate = detentions / with_outcome
    sentences.append(f"{detentions:,} of {counted(with_outcome, noun)} ({rate:.1%}) ended in detention.")
    if unknown := facts["inspections"] - listed - with_outcome:
        sentences.append(f"Another {unknown:,} with no known outcome have no part in detention rates.")
    if rate > _USUAL_HIGHEST_DETENTION_RATE and with_outcome >= _FEWEST_TO_DOUBT:
        sentences.append(
            "That is far above the usual few percent. If a list of detentions was merged into the file, "
            "give it as a file of its own, or mark its rows in a column from_detention_list."
        )
    return sentences


def _chance(facts: Facts) -> str:
    beating = facts["rules_beating_chance"]
    verdict = (
        f"{beating:,} of the rules {'beats' if beating == 1 else 'beat'} chance"
        if beating
        else "No rule beats chance"
    )
    if not facts["shuffled_rules"]:
        return f"{verdict}, allowing for the number of rules tried."
    finer = " --level code looks for rules among single codes." * (
        not beating and facts["level"] == "category"
    )
    return (
        f"{verdict}. A ship with many deficiencies has more of everything, so each rule is compared with "
        f"its lift when the deficiencies are shuffled among the inspections.{finer}"
    )


def _stability(facts: Facts) -> list[str]:
    if not facts["period"]:
        return []
    if facts["n_periods"] < 2:
        return [f"The data has fewer than two values of {facts['period']}, so no change can be tested."]
    return [
        f"Across {facts['n_periods']:,} values of {facts['period']}, {counted(facts['always_met'], 'rule')} "
        f"met the thresholds every time, and the confidence of {facts['changed']:,} changed by more than "
        "chance."
    ]


def _evaluation(facts: Facts) -> list[str]:
    if not (measured := facts.get("evaluation")):
        return []
    rate, commonest, after = measured["hit_rate"], measured["commonest_hit_rate"], measured["held_out_after"]
    ratio = f" ({rate / commonest:.2f} times as often)" if commonest else ""
    held_out = f"after {after}" if after else f"from a random fifth (seed {measured['seed']})"
    return [
        f"Learnt from {counted(measured['learnt_from'], 'inspection')}, and hid one {facts['level']} in "
        f"each of {measured['cases']:,} others {held_out}.",
        f"The top {measured['top']} held the hidden {facts['level']} in {rate:.1%} of cases, against "
        f"{commonest:.1%} for the commonest not yet found{ratio}.",
    ]


def _naming(facts: Facts) -> list[str]:
    unnamed = facts["unnamed_codes"]
    return (
        [f"The input has no name for {counted(unnamed, 'code')} here. --codes FILE adds names."]
        if unnamed
        else []
    )

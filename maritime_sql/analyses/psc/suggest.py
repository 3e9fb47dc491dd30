"""`psc suggest`: what to inspect next."""

from typing import Any

from maritime_sql.analyses.psc import ranking, summary
from maritime_sql.analyses.psc.dimensions import Dimensions, columns_behind
from maritime_sql.analyses.psc.evaluation import EvaluationConfig, evaluate
from maritime_sql.analyses.psc.history import History
from maritime_sql.analyses.psc.inspections import select
from maritime_sql.analyses.psc.questions import (
    ONE_SHIP,
    PROFILE,
    Asked,
    ask_from_file,
    ask_from_options,
    find_clues,
    stated_dimensions,
)
from maritime_sql.analyses.psc.reading import open_source
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Outputs, Table
from maritime_sql.options.psc import SuggestOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public


@public(SuggestOptions)
def psc_suggest(runner: DuckRunner, source: object, options: SuggestOptions) -> Findings:
    """The codes or categories to check next on a ship, each with the rule behind it."""
    asked = ask_from_file(runner, options) if options.ships else None
    opened = open_source(runner, source, options)
    dimensions = Dimensions.of(opened.columns, options)
    ignored = Dimensions.of([*opened.columns, *PROFILE], options).resolve(options.ignore, "ignore")
    considered = [name for name in PROFILE if name not in ignored]
    # Only an evaluation needs the parts of the profile that were not stated.
    stated = PROFILE if options.evaluate else stated_dimensions(runner, asked) if asked else options.stated
    profile = [name for name in considered if name in dimensions.available and name in stated]
    history = opened.read(columns_behind(profile)).coded(runner)

    values = {name: dimensions.sql(name) if name in profile else "CAST(NULL AS VARCHAR)" for name in PROFILE}
    profiles = select(
        runner,
        "profiles",
        {"inspection_id": "inspection_id"} | values,
        "FROM {rows}",
        rows=history.inspections,
    )
    clues = runner.output("psc/clues", "profile_clues", profiles=profiles)
    training = ranking.Training(
        history.size, history.deficiencies, clues, 5 if options.level == "code" else 2
    )

    tables: dict[str, Table | None] = dict.fromkeys(("suggestions", "suggestion_rules", "evaluation"))
    facts, previews = history.facts | {"level": options.level}, []
    if options.evaluate:
        config = EvaluationConfig(options.top, options.max_cases, options.seed)
        measured, facts["evaluation"] = evaluate(runner, history.inspections, training, profile, config)
        tables["evaluation"] = measured.evaluation
        previews.append(("How often the hidden finding was suggested, with 95% intervals", measured.printed))
    if asked or options.describes_a_ship or not options.evaluate:
        asked = asked or ask_from_options(runner, options, history.names)
        history_values = dimensions.values(runner, history.inspections, profile)
        questions = find_clues(runner, asked, history_values, considered, training.digits)
        found, more_facts = _suggest(runner, history, training, asked, questions, options.top)
        facts |= more_facts | ({} if asked.facts else {"ships": {ONE_SHIP: summary.ship_in_words(options)}})
        tables |= {"suggestions": found.suggestions, "suggestion_rules": found.suggestion_rules}
        printed = summary.without(runner, found.printed, () if asked.facts else ["ship"])
        previews.append(("Check next, from the highest score", printed))
    rejects = [history.rejects, *([asked.rejects] if asked and asked.rejects else [])]
    return Findings(
        "psc",
        tables | {"suggest_rejects": runner.union(rejects)},
        summary.of_suggestions(facts),
        [Preview(summary.heading(title, history.caveats), table) for title, table in previews],
        facts=facts,
        conclusion=summary.suggestions_conclusion(facts),
        caveats=history.caveats,
    )


def _suggest(
    runner: Runner, history: History, training: ranking.Training, asked: Asked, questions: Outputs, top: int
) -> tuple[Outputs, dict[str, Any]]:
    n_ships = questions.questions.count()
    learnt = ranking.learn(runner, training, questions.question_clues)
    ranked = ranking.rank(runner, learnt, n_ships, questions.question_clues, top)
    found = runner.run(
        "psc/suggestions",
        *("suggestion_rules", "suggestions", "totals", "printed"),
        questions=questions.questions,
        names=history.names,
        is_one_ship=not asked.facts,
        common=summary.merely_common(history.caveats),
        **learnt,
        **ranked,
    )
    uses = runner.output(
        "psc/clues", "clue_uses", names=history.names, clue_rules=learnt.clue_rules, **questions
    ).rows()
    return found, found.totals.record() | {
        "ships_asked": n_ships,
        "ships_file": asked.facts,
        "used_clues": [] if asked.facts else [text for text, is_used in uses if is_used],
        "unused_clues": [text for text, is_used in uses if not is_used],
    }

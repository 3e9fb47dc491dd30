"""`psc suggest`: what to inspect next."""

from maritime_sql.analyses.psc import dimensions, ranking
from maritime_sql.analyses.psc.evaluation import evaluate
from maritime_sql.analyses.psc.names import naming_hint
from maritime_sql.analyses.psc.outcomes import describe_outcomes
from maritime_sql.analyses.psc.questions import PROFILE, ask_from_file, ask_from_options
from maritime_sql.analyses.psc.reading import read_psc
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step, load_step
from maritime_sql.options.psc import SuggestOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.units import counted

_MOST_CLUES_NAMED = 8

_ALL_REJECTS = "SELECT * FROM psc_rejects UNION ALL BY NAME SELECT * FROM asked_rejects"


@public(SuggestOptions)
def psc_suggest(runner: DuckRunner, source: object, options: SuggestOptions) -> Findings:
    """The codes or categories to check next on a ship, each with the rule behind it."""
    summary = ask_from_file(runner, options) if options.ships else []
    data = read_psc(runner, source, options)
    ignored = dimensions.resolve(options.ignore, [*data.columns, *PROFILE], "--ignore")
    profile = [name for name in PROFILE if name in dimensions.available(data.columns) and name not in ignored]
    data.make_inspections({"inspection_date", *dimensions.columns_behind(profile)})
    dimensions.name_values(runner, profile, data.columns, options)
    ranking.name_profile_clues(runner, "inspection_values", "profile_clues")
    digits = 5 if options.level == "code" else 2
    runner.table("psc/level_items", digits=digits)
    summary = [*data.summary, describe_outcomes(runner), *summary]

    tables: dict[str, str | None] = dict.fromkeys(("suggestions", "suggestion_rules", "evaluation"))
    previews = []
    if options.evaluate:
        summary += evaluate(runner, options, profile)
        tables["evaluation"] = "evaluation"
        previews.append(Preview("How often the hidden item was suggested", "psc/evaluation_top"))
    if options.ships or options.describes_a_ship or not options.evaluate:
        if not options.ships:
            ask_from_options(runner, options)
        summary += _suggest(runner, options, digits, ignored)
        tables |= {"suggestions": "suggestions", "suggestion_rules": "suggestion_rules"}
        shown = "*" if options.ships else "* EXCLUDE (ship)"
        top = f"SELECT {shown} FROM (\n{load_step('psc/suggestions_top').sql}\n)"
        previews.append(Preview("Check next", Step("psc/suggestions_top", top)))
    rejects = _ALL_REJECTS if options.ships else "SELECT * FROM psc_rejects"
    runner.view(Step("psc/suggest_rejects", rejects))
    return Findings("psc", tables | {"suggest_rejects": "suggest_rejects"}, summary, previews)


def _suggest(runner: Runner, options: SuggestOptions, digits: int, ignored: list[str]) -> list[str]:
    numbered = "SELECT row_number() OVER (ORDER BY ship) AS question, ship FROM asked_ships"
    ships = runner.table(Step("psc/questions", numbered))
    runner.table("psc/asked_profiles", ignored=["", *ignored])
    ranking.name_profile_clues(
        runner, "(SELECT ship AS inspection_id, * FROM asked_profiles)", "asked_profile_clues"
    )
    runner.table("psc/asked_clues", "question_clues", digits=digits)
    runner.view(Step("psc/learnt_from", "SELECT inspection_id FROM inspections"))
    ranking.learn(runner)
    ranking.rank(runner, options.top)
    runner.table("psc/suggestion_rules")
    suggestions = runner.table("psc/suggestions")

    clues = runner.rows("psc/clue_uses")
    used, unused = ([text for text, is_used in clues if is_used == wanted] for wanted in (True, False))
    if options.ships:
        summary = [f"Made {counted(suggestions, 'suggestion')} for {counted(ships, 'ship')}."]
    elif used:
        summary = [f"Going by {'; '.join(used)}."]
    else:
        summary = ["With nothing to go by, these are the commonest; see --found, --ship-type and --age."]
    if unused:
        more = f"; and {len(unused) - _MOST_CLUES_NAMED:,} more" * (len(unused) > _MOST_CLUES_NAMED)
        summary.append(f"Not in the history, so not used: {'; '.join(unused[:_MOST_CLUES_NAMED])}{more}.")
    return summary + naming_hint(runner, "suggestions")

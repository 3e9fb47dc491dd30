"""`psc profile`: the PSC paper's six indicators, for each kind of ship."""

from maritime_sql.analyses.psc import summary
from maritime_sql.analyses.psc.dimensions import ORDERED, Dimensions, columns_behind
from maritime_sql.analyses.psc.reading import open_source
from maritime_sql.analyses.psc.reference import reference_columns
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.options.psc import ProfileOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public

_USUAL = ("ship_type", "build_decade", "age_band", "deadweight_band", "tonnage_band", "flag")
_FEW_GROUPS, _MOST_GROUPS = 8, 30
_DETENTION_HEADINGS = ("% of detentions", "Detention rate", "Each if detained", "Def/Det")


@public(ProfileOptions)
def psc_profile(runner: DuckRunner, source: object, options: ProfileOptions) -> Findings:
    """Deficiency and detention rates of each kind of ship, as the table `profile`."""
    opened = open_source(runner, source, options)
    dimensions = Dimensions.of(opened.columns, options)
    asked = dimensions.resolve(options.by, "by")
    chosen = asked or [name for name in _USUAL if name in dimensions.available]
    history = opened.read(columns_behind(chosen))
    sources = ["source"] if history.is_mixed and "source" not in opened.columns else []
    chosen = list(dict.fromkeys(["all", *sources, *chosen]))

    categories, sizes = reference_columns("psc_category_sizes")
    found = runner.run(
        "psc/profile",
        grouped=dimensions.values(runner, history.inspections, chosen),
        deficiencies=history.deficiencies,
        names=history.names,
        is_mixed=history.is_mixed,
        dimensions=chosen,
        ordered=ORDERED,
        paper_categories=categories,
        paper_codes=sizes,
        shown_whole=["ship_type", *asked],
        few_groups=_FEW_GROUPS,
        most_groups=_MOST_GROUPS,
    )
    facts, caveats = history.facts | found.totals.record(), history.caveats
    tells_detention = bool(facts["full_with_outcome"]) and "detained_only" not in caveats
    printed = summary.without(runner, found.printed_profile, () if tells_detention else _DETENTION_HEADINGS)
    previews = [Preview(summary.heading(summary.profile_heading(facts), caveats), printed)]
    if not asked:
        previews.append(
            Preview(summary.heading("Deficiencies by category", caveats), found.printed_categories)
        )
    return Findings(
        "psc",
        {
            "profile": found.profile,
            "category_profile": found.category_profile,
            "profile_rejects": history.rejects,
        },
        summary.of_profile(facts, tells_detention),
        previews,
        facts=facts,
        conclusion=summary.profile_conclusion(facts),
        caveats=caveats,
    )

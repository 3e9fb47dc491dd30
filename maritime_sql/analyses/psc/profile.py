"""`psc profile`: the paper's six indicators, for each kind of ship."""

from maritime_sql.analyses.psc import dimensions
from maritime_sql.analyses.psc.intervals import interval_columns
from maritime_sql.analyses.psc.outcomes import describe_outcomes
from maritime_sql.analyses.psc.reading import read_psc
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step
from maritime_sql.mining.thresholds import WILSON_Z
from maritime_sql.options.psc import ProfileOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public

_USUAL = ("ship_type", "build_decade", "age_band", "deadweight_band", "tonnage_band", "flag")

_WITH_INTERVALS = Step(
    "psc/profile",
    f"""SELECT
    * EXCLUDE (with_outcome, with_deficiencies, position),
    {interval_columns("ave_det", "detentions", "with_outcome")},
    with_deficiencies / inspections AS deficiency_rate,
    {interval_columns("deficiency_rate", "with_deficiencies", "inspections")},
    position
FROM indicators
ORDER BY position""",
)


@public(ProfileOptions)
def psc_profile(runner: DuckRunner, source: object, options: ProfileOptions) -> Findings:
    """Deficiency and detention rates of each kind of ship, as the table `profile`."""
    data = read_psc(runner, source, options)
    usual = [name for name in _USUAL if name in dimensions.available(data.columns)]
    chosen = ["all", *(dimensions.resolve(options.by, data.columns, "--by") or usual)]
    data.make_inspections(dimensions.columns_behind(chosen))
    dimensions.name_values(runner, chosen, data.columns, options)
    runner.table("psc/indicators", dimensions=chosen, z=WILSON_Z)
    runner.table(_WITH_INTERVALS)
    return Findings(
        "psc",
        {"profile": "profile", "profile_rejects": "psc_rejects"},
        [*data.summary, describe_outcomes(runner)],
        [Preview("Profile (stp, def and det are percentages; up to 8 rows a dimension)", "psc/profile_top")],
    )

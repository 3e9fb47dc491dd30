"""What the data can say about detention."""

from maritime_sql.engine.runner import Runner
from maritime_sql.units import counted


def describe_outcomes(runner: Runner) -> str:
    inspections, with_outcome, detentions = runner.row("psc/outcomes")
    if not with_outcome:
        return "The data does not say which ships were detained; --column detained=NAME names such a column."
    if detentions == with_outcome:
        return (
            "The data holds only detentions, so detention rates mean nothing here, and other figures "
            "describe detained ships, not all ships."
        )
    unknown = inspections - with_outcome
    left_out = f"; {unknown:,} with no known outcome are left out of detention rates" if unknown else ""
    return (
        f"{counted(detentions, 'inspection')} ({detentions / with_outcome:.1%}) ended in detention{left_out}."
    )

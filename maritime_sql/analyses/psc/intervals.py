"""Wilson's 95% interval on a share, as SQL."""

from maritime_sql.mining.thresholds import WILSON_Z


def interval_columns(name: str, successes: str, trials: str) -> str:
    """The columns `<name>_low` and `<name>_high`, which are null where there is no trial."""
    z = f"CAST({WILSON_Z} AS DOUBLE)"
    centre = f"{successes} + {z} * {z} / 2"
    margin = f"{z} * sqrt({successes} * (1 - {successes} / nullif({trials}, 0)) + {z} * {z} / 4)"
    low, high = (f"round(({centre} {sign} {margin}) / ({trials} + {z} * {z}), 12)" for sign in "-+")
    return f"abs({low}) AS {name}_low, {high} AS {name}_high"

"""`load accidents`."""

from maritime_sql.analyses.accidents.census import take_census
from maritime_sql.analyses.accidents.reading import read_accidents
from maritime_sql.analyses.accidents.severity import MOST_LEVELS
from maritime_sql.analyses.accidents.weights import shipped_causes
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step
from maritime_sql.errors import InputError
from maritime_sql.ingest.loading import new_rows, stored_table
from maritime_sql.options.accidents import LoadAccidentsOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.units import counted

_KEYS = {
    "records": ["accident_id"],
    "causes": ["accident_id"],
    "rejects": ["reason", "row_number", "row_text"],
}
_TOP_CAUSES = Step("accidents/top_causes", "SELECT * FROM cause_counts ORDER BY records DESC, cause LIMIT 10")


@public(LoadAccidentsOptions)
def load_accidents(runner: DuckRunner, source: object, options: LoadAccidentsOptions) -> Findings:
    """Read accidents into `records` and `causes`, adding to those already stored.

    >>> import pyarrow, maritime_sql
    >>> reports = pyarrow.table({"id": ["a", "b"], "causes": ["Fog; FATIGUE", "unknown"], "severity": [3, 0]})
    >>> maritime_sql.load_accidents(reports).causes.fetchall()
    [('a', 'fatigue'), ('a', 'fog')]
    """
    if source is None:
        raise InputError("Name the files of accidents to load.")
    has_stored = _alias_stored(runner)
    spelt = Step("accidents/stored_names", "SELECT DISTINCT cause FROM stored_causes")
    stored_causes = [cause for (cause,) in runner.rows(spelt)] if has_stored else []
    stored_digests = [digest for (digest,) in runner.rows("accidents/stored_digests")] if has_stored else []
    summary = read_accidents(runner, source, options, shipped_causes(), stored_causes, stored_digests)
    summary.append(take_census(runner).sentence())
    if has_stored:
        _check_against_stored(runner)
    for table, keys in _KEYS.items():
        new_rows(runner, f"accident_{table}", f"accidents.{table}", keys, f"new_{table}")
    if has_stored:
        summary.append(f"Added {counted(runner.count('new_records'), 'record')} to those already stored.")
    tables: dict[str, str | None] = {table: f"new_{table}" for table in _KEYS}
    return Findings("accidents", tables, summary, [Preview("Commonest causes", _TOP_CAUSES)], list(_KEYS))


def _alias_stored(runner: DuckRunner) -> bool:
    """Name what earlier loads stored `stored_records` and `stored_causes`, if there is any."""
    stored = {table: stored_table(runner, f"accidents.{table}") for table in ("records", "causes")}
    for table, name in stored.items() if all(stored.values()) else ():
        runner.alias(str(name), f"stored_{table}")
    return all(stored.values())


def _check_against_stored(runner: DuckRunner) -> None:
    changed, first_id = runner.row("accidents/changed_records")
    if changed:
        raise InputError(
            f"Of these accidents, {changed:,} are already stored with other causes or another severity; "
            f"the first is {first_id!r}. Load into a new --db or --out, or, if the ids only happen to "
            "repeat, use --column accident=none."
        )
    scale = runner.rows("accidents/joint_scale")
    if any(len(set(column)) < len(scale) for column in zip(*scale, strict=True)) or len(scale) > MOST_LEVELS:
        levels = ", ".join(f"{level} is {name}" for level, name in scale)
        raise InputError(
            f"These and the stored severities are not one scale of up to {MOST_LEVELS} levels ({levels}). "
            "Give every load the same --severity and --severity-order."
        )

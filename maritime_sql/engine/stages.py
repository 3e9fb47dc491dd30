"""Reads a stage: one SQL file with declared inputs and outputs, and ordered, named steps.

`docs/architecture.md` describes the format.
"""

import re
from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

from maritime_sql.engine.steps import Step, read_sql

_STEP_HEADING = re.compile(r"^-- step: (\w+)(?: \(([\w, ]+)\))?", re.MULTILINE)
# A field goes on over comment lines that are indented.
_HEADER_FIELD = re.compile(r"^-- (inputs|outputs|portable):(.*(?:\n--  .*)*)", re.MULTILINE)
_INPUT = re.compile(r"(\w+)(?:\(([^)]*)\))?")


class StageStep(NamedTuple):
    name: str
    step: Step
    reads: frozenset[str]
    """The inputs and earlier steps that it names in braces."""
    is_view: bool
    conditions: tuple[tuple[str, bool], ...]
    """Each argument that must be true (`when`) or false (`unless`) for the step to apply."""


class Stage(NamedTuple):
    name: str
    inputs: dict[str, list[str]]
    """Each input table, with the columns that the stage needs of it."""
    outputs: list[str]
    is_portable: bool
    steps: list[StageStep]

    def plan(self, wanted: Collection[str], arguments: Mapping[str, object]) -> list[StageStep]:
        """The steps that make the wanted outputs, in order. An output among the arguments is not made."""
        if unknown := set(wanted) - set(self.outputs):
            raise TypeError(f"Stage {self.name} has no output {', '.join(sorted(unknown))}.")
        given = {name for name in self.outputs if name not in self.inputs and arguments.get(name) is not None}
        needed, planned = set(wanted) - given, []
        for step in reversed(self.steps):
            if step.name in needed and all(bool(arguments[name]) == must for name, must in step.conditions):
                planned.append(step)
                needed = (needed - {step.name}) | (step.reads - given)
        return planned[::-1]


@cache
def load_stage(name: str) -> Stage:
    """The stage in `sql/<name>.sql`."""
    text = read_sql(name)
    headings = list(_STEP_HEADING.finditer(text))
    header = {
        field: value.replace("\n--", "")
        for field, value in _HEADER_FIELD.findall(text[: headings[0].start()])
    }
    is_portable = header["portable"].split()[0].rstrip(".,") == "yes"
    steps = []
    for heading, end in zip(headings, [*(each.start() for each in headings[1:]), len(text)], strict=True):
        step = Step(
            f"{name}.{heading[1]}", text[heading.start() : end].strip().removesuffix(";"), is_portable
        )
        marks = [mark.split() for mark in heading[2].split(",")] if heading[2] else []
        conditions = tuple(
            (mark[1], {"when": True, "unless": False}[mark[0]]) for mark in marks if mark != ["view"]
        )
        steps.append(StageStep(heading[1], step, step.tables(), ["view"] in marks, conditions))
    inputs = {table: re.findall(r"\w+", columns) for table, columns in _INPUT.findall(header["inputs"])}
    inputs.pop("none", None)
    return Stage(name, inputs, re.findall(r"\w+", header["outputs"]), is_portable, steps)

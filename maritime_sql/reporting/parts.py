"""What a page is made of. Every string here is plain text; only `page` knows HTML."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

Row = dict[str, Any]
Spec = dict[str, Any]
"""A Vega or Vega-Lite chart with its data inside."""

ASSETS = Path(__file__).parent / "assets"


class View(NamedTuple):
    """One of the drawings that a figure's menu offers."""

    spec: Spec
    label: str = ""
    note: str = ""


@dataclass
class Figure:
    name: str
    """Its id in the page, and the name of its file."""
    title: str
    caption: str
    views: list[View]
    is_half: bool = False
    """Shares a row with its neighbour on a wide screen."""


class Column(NamedTuple):
    key: str
    heading: str
    kind: Literal["text", "list", "id", "count", "number", "percent", "tiny", "time"] = "text"


@dataclass
class Table:
    name: str
    title: str
    columns: list[Column]
    rows: list[Row]
    caption: str = ""


@dataclass
class Section:
    name: str
    title: str
    finding: str
    """The main result in plain words."""
    parts: Sequence[Figure | Table] = ()
    figure: tuple[int, str] | None = None
    """One number for the overview, and what it counts."""
    notes: list[str] = field(default_factory=list)
    is_synthetic: bool = False


def to_json(value: object) -> str:
    """Strict JSON that is also safe inside a script element."""
    return json.dumps(_plain(value), separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")


def _plain(value: object) -> object:
    match value:
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case list() | tuple():
            return [each if type(each) is int else _plain(each) for each in value]
        case float():
            return float(f"{value:.8g}") if math.isfinite(value) else None
        case datetime():
            return value.isoformat(timespec="seconds") + "Z"
        case None | int() | str():
            return value
    return str(value)

"""Options are declared once, as dataclass fields. The CLI, TOML files and the Python API all use them."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import date, timedelta
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeVar, Union, get_args, get_origin

from maritime_sql.errors import OptionError, option_name

T = TypeVar("T")
Check = Callable[[Any], object]
"""Raises `ValueError`, with the reason, for a value that makes no sense."""

FilePath = str | os.PathLike[str]


class Described(NamedTuple):
    help: str
    metavar: str | None
    check: Check | None


def option(default: T, help: str, metavar: str | None = None, check: Check | None = None) -> T:
    """Declare an option. A plain field, without this, is for Python callers only.

    The annotation may be bool, int, float, str, a Literal, FilePath or Sequence[str] (an option that can
    be repeated), each with or without `| None`.
    """
    return field(default=default, metadata={"option": Described(help, metavar, check)})


def kind_of(annotation: Any) -> Any:
    """The annotation without its `| None`; `FilePath` counts as `str`."""
    if get_origin(annotation) in (Union, UnionType):
        return next(part for part in get_args(annotation) if part is not NoneType)
    return annotation


def within(low: float, high: float = math.inf) -> Check:
    def check(value: float) -> None:
        if not low <= value <= high:
            allowed = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
            raise ValueError(f"{value} is out of range; it must be {allowed}")

    return check


def positive(parse: Callable[[Any], float] = float) -> Check:
    def check(value: object) -> None:
        if not parse(value) > 0:
            raise ValueError(f"{value} is too small; it must be more than zero")

    return check


def _conform(value: object, kind: Any) -> object:
    """The value as a plain instance of its declared kind."""
    if get_origin(kind) is Literal:
        if value not in get_args(kind):
            raise ValueError(f"{value!r} is not one of {', '.join(get_args(kind))}")
        return value
    if get_origin(kind) is Sequence:
        parts = value if isinstance(value, list | tuple) else [value]
        # A list of ships may be given as numbers.
        parts = [
            str(part) if isinstance(part, Integral) and not isinstance(part, bool) else part for part in parts
        ]
        return tuple(_conform(part, get_args(kind)[0]) for part in parts)
    if kind is str and isinstance(value, timedelta):
        return f"{value.total_seconds():f}".rstrip("0").rstrip(".") + "s"
    if kind is str and isinstance(value, date):
        return value.isoformat()
    if kind is str and isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if isinstance(value, bool):
        if kind is bool:
            return value
    elif kind is int and isinstance(value, Integral) and abs(int(value)) < 2**63:
        return int(value)
    elif kind is float and isinstance(value, Real) and math.isfinite(value):
        return float(value)
    wanted = {bool: "true or false", int: "a whole number", float: "a finite number"}.get(kind, "text")
    raise ValueError(f"{value!r} is not {wanted}")


@dataclass(kw_only=True, eq=False, repr=False)
class Options:
    """The base of every set of options. A command's class has its `--help` text as its docstring."""

    EXAMPLE: ClassVar[str] = ""
    """What follows `maritime-sql` in the example at the end of `--help`."""

    @classmethod
    def implied(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """Defaults that follow from other options, such as those that `--paper` brings."""
        return {}

    @classmethod
    def from_given(cls, given: Mapping[str, Any]) -> Self:
        known = [declared.name for declared in fields(cls)]
        for name in given.keys() - known:
            from difflib import get_close_matches

            hint = "".join(f" Did you mean {near}?" for near in get_close_matches(name, known, 1))
            raise OptionError(f"There is no option {name!r}.{hint}")
        return cls(**{**cls.implied(given), **given})

    def __post_init__(self) -> None:
        """Check each value alone. Subclasses extend this to check values against each other."""
        for declared in fields(self):
            value, described = getattr(self, declared.name), declared.metadata.get("option")
            if described is None or (value is None and NoneType in get_args(declared.type)):
                continue
            try:
                value = _conform(value, kind_of(declared.type))
                if described.check:
                    described.check(value)
            except ValueError as error:
                raise OptionError(f"{option_name(declared.name)}: {error}.") from None
            setattr(self, declared.name, value)

    def as_record(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if "option" in each.metadata}


def inherited(options: type[Options], name: str, default: T) -> T:
    """An option of a base class, with another default."""
    return field(default=default, metadata=options.__dataclass_fields__[name].metadata)

"""Decides which column of an input holds which field, by its header and by a sample of its values."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, TypedDict

from maritime_sql.errors import InputError, OptionError, option_name
from maritime_sql.ingest.checks import Check
from maritime_sql.ingest.columns import Column
from maritime_sql.ingest.config import ReadingConfig
from maritime_sql.ingest.hints import column_option
from maritime_sql.ingest.names import folded, listing, match, snake_case, without_unit

_ANOTHER_EVENT = re.compile(r"(^|_)(prev|previous|next)_")


class Field(NamedTuple):
    name: str
    headers: Sequence[str | re.Pattern[str]] = ()
    """What its column may be called, the likeliest first. A pattern is searched for in the snake case
    of a header. The field's name comes before them all, unless it is listed among them."""
    check: Check | None = None
    required: bool = False
    pattern: str | None = None
    """Headers that may be the field's. Such a guess is taken only if no other column fits as well."""


class Sampled(Protocol):
    @property
    def label(self) -> str: ...

    @property
    def config(self) -> ReadingConfig: ...

    @property
    def sample(self) -> Mapping[str, Column]: ...


class UsedColumn(TypedDict):
    column: str
    field: str | None
    unit: str | None


class ColumnFacts(TypedDict):
    used: list[UsedColumn]
    unused: list[str]
    misfits: dict[str, str]


class Resolved:
    """The column of each field. `take` adds fields, so later ones can depend on what was found."""

    def __init__(self, table: Sampled, chosen: Mapping[str, str], skip: Collection[str] = ()) -> None:
        self.table = table
        self.chosen = chosen
        """The column that `--column` names for each field, or none to leave the field out."""
        self.columns: dict[str, str] = {}
        self._skipped = skip
        self._misfits: dict[str, dict[str, str]] = {}
        self._rivals: dict[str, list[str]] = {}

    @property
    def unused(self) -> list[str]:
        taken = {*self.columns.values(), *self._skipped}
        return [name for name in self.table.sample if name not in taken]

    @property
    def misfits(self) -> dict[str, str]:
        """The unused columns that are named like a field, each with the reason that it does not fit."""
        unused = set(self.unused)
        by_field = reversed(self._misfits.values())
        return {name: cause for causes in by_field for name, cause in causes.items() if name in unused}

    def get(self, field: str) -> str | None:
        return self.columns.get(field)

    def column(self, field: str) -> Column | None:
        return self.table.sample[self.columns[field]] if field in self.columns else None

    def require(self, field: str) -> str:
        if field not in self.columns:
            raise self.refusal(field)
        return self.columns[field]

    def take(self, *fields: Field) -> None:
        """Find the columns of these fields. All headers that name a field are tried before any guess."""
        for field in fields:
            if self.chosen.get(field.name) in self.table.sample:
                self.columns[field.name] = self.chosen[field.name]
        for search in (self._by_name, self._by_guess):
            for field in fields:
                if field.name not in self.columns and field.name not in self.chosen:
                    free = [name for name in self.unused if name not in self.chosen.values()]
                    if name := search(field, free):
                        self.columns[field.name] = name

    def drop(self, *fields: str) -> None:
        """Leave the columns of these fields unused after all."""
        for field in fields:
            self.columns.pop(field, None)
            self._misfits.pop(field, None)

    def refusal(self, field: str, hint: str = "") -> InputError:
        """The error for a field that has no column."""
        label = self.table.label
        hint = f"{self.table.config.column_hint(field, has_misfit=field in self._misfits)} {hint}".strip()
        if rivals := self._rivals.get(field):
            return InputError(f"In {label}, any of the columns {listing(rivals)} could be {field}. {hint}")
        causes = [
            f" The column {name} does not fit: {why}." for name, why in self._misfits.get(field, {}).items()
        ]
        return InputError(
            f"{label} has no {field} column.{''.join(causes)} {hint} It has: {listing(self.table.sample)}."
        )

    def facts(self, units: Mapping[str, str] | None = None, also_used: Collection[str] = ()) -> ColumnFacts:
        """`units` says for a field how its values were read. `also_used` are columns that serve no field."""
        units = units or {}
        used = [
            UsedColumn(column=name, field=field, unit=units.get(field))
            for field, name in self.columns.items()
        ]
        used += [UsedColumn(column=name, field=None, unit=None) for name in self.unused if name in also_used]
        place = {name: number for number, name in enumerate(self.table.sample)}
        return ColumnFacts(
            used=sorted(used, key=lambda each: place[each["column"]]),
            unused=[name for name in self.unused if name not in also_used],
            misfits={name: cause for name, cause in self.misfits.items() if name not in also_used},
        )

    def _by_name(self, field: Field, free: list[str]) -> str | None:
        """The likeliest column that fits. One that is empty in the sample is the last resort."""
        empty = []
        for name in dict.fromkeys(_named(field, free)):
            column = self.table.sample[name]
            if not column.values:
                empty.append(name)
            elif cause := field.check and field.check(column):
                self._misfits.setdefault(field.name, {}).setdefault(name, cause)
            else:
                return name
        return next(iter(empty), None)

    def _by_guess(self, field: Field, free: list[str]) -> str | None:
        tried = self._misfits.get(field.name, {})
        for names in _guesses(field, [name for name in free if name not in tried]):
            columns = [self.table.sample[name] for name in names]
            fitting = [each for each in columns if each.values and not (field.check and field.check(each))]
            if any(column.values != fitting[0].values for column in fitting):
                self._rivals[field.name] = [column.name for column in fitting]
                return None
            if fitting:
                return fitting[0].name
        return None


def resolve(
    table: Sampled, fields: Sequence[Field], *, skip: Collection[str] = (), lenient: bool = False
) -> Resolved:
    """Give each field the column that `--column` names, or else the likeliest whose values fit.

    One column serves one field, and earlier fields choose first. Columns in `skip` are left alone.
    With `lenient`, a `--column` that names no column of this table is ignored.
    """
    found = Resolved(table, chosen_in(table, fields, table.config.chosen, lenient=lenient), skip)
    found.take(*fields)
    for field in fields:
        if field.required:
            found.require(field.name)
    return found


def chosen_in(
    table: Sampled, fields: Sequence[Field], given: Mapping[str, str], *, lenient: bool = False
) -> dict[str, str]:
    """`--column` in the table's own spelling. A field may be called by any of its headers."""
    chosen = {}
    for word, header in given.items():
        by_name = (field for field in fields if folded(field.name) == folded(word))
        field = next(by_name, None) or next((field for field in fields if any(_named(field, [word]))), None)
        if field is None:
            known = ", ".join(field.name for field in fields)
            raise OptionError(f"{option_name('column')}: there is no field {word!r}. The fields are {known}.")
        if (name := match(table.sample, [header])) or header.lower() == "none":
            chosen[field.name] = name or "none"
        elif not lenient:
            raise InputError(
                f"{column_option(**{word: header})}: {table.label} has no such column. "
                f"It has: {listing(table.sample)}."
            )
    return chosen


def _named(field: Field, names: list[str]) -> Iterator[str]:
    """The columns that go by one of the field's headers, the likeliest first."""
    spellings: dict[str, list[str]] = {}
    for spell in (folded, lambda name: folded(without_unit(name))):
        for name in names:
            spellings.setdefault(spell(name), []).append(name)
    for header in field.headers if field.name in field.headers else (field.name, *field.headers):
        if isinstance(header, str):
            yield from spellings.get(folded(header), ())
        else:
            yield from (name for name in names if header.search(snake_case(name)))


def _guesses(field: Field, names: list[str]) -> Iterator[list[str]]:
    """Groups of columns that could be the field's, the likeliest group first."""
    names = [name for name in names if not _ANOTHER_EVENT.search(snake_case(name))]
    # The last key of a nested field, such as `position.lat`. The least nested come first.
    nested = [name for name in names if "." in name and any(_named(field, [name.rpartition(".")[2]]))]
    for depth in sorted({name.count(".") for name in nested}):
        yield [name for name in nested if name.count(".") == depth]
    # A header of several words after a prefix, such as `PscInspectionId`.
    headers = [snake_case(header) for header in (field.name, *field.headers) if isinstance(header, str)]
    endings = tuple(f"_{header}" for header in headers if "_" in header)
    yield [name for name in names if snake_case(without_unit(name)).endswith(endings)]
    if field.pattern is not None:
        yield [name for name in names if re.search(field.pattern, snake_case(name))]

"""Nested records, from JSON, JSON Lines, GeoJSON or typed columns, as a part with one column per field."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError
from maritime_sql.ingest import limits, text
from maritime_sql.ingest.files import File, sql_path
from maritime_sql.ingest.names import distinct_names, folded, snake_case
from maritime_sql.ingest.part import Part, reading, traced_view

Keys = tuple[str, ...]
"""The way from a record to one of its values. The key `*` stands for each element of a list."""

_STAGE = "ingest/json"
_UNREACHABLE_KEYS = ("", "*")
"""A path in DuckDB cannot name these."""
_DEEPEST_LISTS = 4
_OF_THE_ROW = re.compile(r"time|^ts$|^(lat|lon|lng|sog|cog|speed|course|heading|status)")
_WRAPPERS = {
    "data",
    "records",
    "features",
    "results",
    "result",
    "rows",
    "value",
    "content",
    "hits",
    "entries",
}


class _Shape(NamedTuple):
    """What the records hold."""

    holders: dict[Keys, set[int]]
    """Each value, with the numbers of the kinds of record in which it is not null."""
    n_records: int

    def lists_of_objects(self) -> list[Keys]:
        within_lists = (keys for keys in self.holders if "*" in keys and keys[-1] != "*")
        return list(dict.fromkeys(keys[: keys.index("*")] for keys in within_lists))

    def fields_of(self, listed: Keys) -> list[Keys]:
        size = len(listed) + 1
        return [keys[size:] for keys in self.holders if keys[:size] == (*listed, "*") and keys[size:]]


class _Field(NamedTuple):
    level: int
    """How many lists were opened before it."""
    above: Keys
    """The keys of the list whose objects have it."""
    ways: list[Keys]
    """More than one where each kind of message has the field in another place."""


def json_part(runner: Runner, file: File, rows_from: str | None) -> Part | None:
    """None for a file without records."""
    with text.opened(file) as stream:
        while block := stream.read(1 << 20) + stream.readline(limits.JSON_DOCUMENT_BYTES):
            text.check_is_text(file, block)
    largest_bytes = min(max(file.size_bytes, 1 << 24), limits.JSON_DOCUMENT_BYTES)
    records = runner.output(_STAGE, "from_file", path=sql_path(file.path), largest_bytes=largest_bytes)
    with reading(file.label):
        part = _part(runner, records, [file.label], rows_from, is_numbered=False)
    return part._replace(files=[file]) if part.columns else None


def flattened(runner: Runner, typed: Part, rows_from: str | None) -> Part:
    records = runner.output(_STAGE, "from_columns", traced=typed.traced, names=list(typed.columns))
    with reading(typed.label):
        return _part(runner, records, typed.labels, rows_from, is_numbered=True)._replace(files=typed.files)


def _part(
    runner: Runner, records: Table, labels: Sequence[str], rows_from: str | None, *, is_numbered: bool
) -> Part:
    """Open list after list, while each record wraps other records or has a list that is to give the rows."""
    fields: list[_Field] = []
    above: Keys = ()
    for level in range(_DEEPEST_LISTS + 1):
        shape = _shape(runner, records, labels[0])
        if len(shape.holders) > limits.COLUMNS:
            raise InputError(
                f"{labels[0]} has more than {limits.COLUMNS:,} fields, so it is not read as a table."
            )
        wrapper = None if is_numbered else _wrapper(shape, rows_from)
        listed = wrapper if wrapper is not None else _list_of_rows(shape, rows_from)
        if level == _DEEPEST_LISTS:
            listed = wrapper = None
        if wrapper is not None:
            records = runner.output(_STAGE, "unwrapped", records=records, path=_path((*wrapper, "*")))
            continue
        own = [_Field(level, above, ways) for ways in _merged(shape, listed)]
        fields += own
        records = _with_values(runner, records, own, level)
        if listed is None:
            break
        # The elements of a file's only record are records themselves, unless the list's own key says
        # otherwise.
        are_records = shape.n_records == 1 and not is_numbered and not _matches(listed[-1:], rows_from)
        path = _path((*listed, "*"))
        records = runner.output(
            _STAGE, "elements", records=records, path=path, is_numbered=is_numbered or are_records
        )
        if not are_records:
            above, is_numbered = (*above, *listed), True
    columns = dict(zip(_names(fields), fields, strict=True))
    selected = [f"{sql} AS {identifier(name)}" for name, sql in zip(columns, _value_sql(fields), strict=True)]
    traced = traced_view(
        runner, ",\n    ".join(selected), "{records}", file_no="_file_no", row="_row", records=records
    )
    kinds = {name: "VARCHAR[]" if "*" in field.ways[0] else "VARCHAR" for name, field in columns.items()}
    return Part(labels, kinds, traced, rows_per_file=None if is_numbered else [shape.n_records])


def _shape(runner: Runner, records: Table, label: str) -> _Shape:
    holders: dict[Keys, set[int]] = {}
    structures = runner.output(_STAGE, "structures", records=records).rows()
    for number, (structure, _) in enumerate(structures):
        try:
            leaves = list(_leaves(json.loads(structure or "null"), ()))
        except RecursionError:
            raise InputError(f"The records of {label} are nested too deeply to be read as a table.") from None
        for keys, kind in leaves:
            holders.setdefault(keys, set()).update([number] if kind != "NULL" else [])
    # A null or an empty list says nothing of what other records have in its place.
    inner = {keys[:size] for keys in holders for size in range(len(keys))}
    return _Shape(
        {keys: held for keys, held in holders.items() if keys not in inner or (held and keys[-1:] != ("*",))},
        sum(n_records for _, n_records in structures),
    )


def _leaves(structure: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(structure, dict):
        for key, inner in structure.items():
            if key not in _UNREACHABLE_KEYS:
                yield from _leaves(inner, (*keys, key))
        return
    if not isinstance(structure, list):
        if keys:
            yield keys, structure
    elif keys[-1:] == ("coordinates",) and isinstance(structure[0], str):
        # GeoJSON gives a point's longitude and then its latitude.
        yield from (((*keys, f"#{axis}"), structure[0]) for axis in range(2))
    else:
        yield from _leaves(structure[0], (*keys, "*"))


def _wrapper(shape: _Shape, rows_from: str | None) -> Keys | None:
    """The list of records in an answer such as `{"count": 2, "data": [...]}` or `[{"count": 2}, [...]]`."""
    lists = sorted(shape.lists_of_objects(), key=lambda listed: -len(shape.fields_of(listed)))
    if () in lists:
        return ()
    if not lists:
        empty = [
            keys[:-1] for keys, held in shape.holders.items() if keys[-1] == "*" and keys[1:] and not held
        ]
        return next((keys for keys in empty if keys[-1].lower() in _WRAPPERS and shape.n_records == 1), None)
    others = [keys for keys in shape.holders if "*" not in keys]
    is_generic = lists[0][-1].lower() in _WRAPPERS and len(others) <= 2 * len(shape.fields_of(lists[0]))
    is_only_record = shape.n_records == 1 and not _gives_rows(shape, lists[0], rows_from)
    return lists[0] if is_generic or (is_only_record and _list_of_rows(shape, rows_from) is None) else None


def _list_of_rows(shape: _Shape, rows_from: str | None) -> Keys | None:
    lists = [listed for listed in shape.lists_of_objects() if _gives_rows(shape, listed, rows_from)]
    return max(lists, key=lambda listed: len(shape.fields_of(listed)), default=None)


def _gives_rows(shape: _Shape, listed: Keys, rows_from: str | None) -> bool:
    return _matches({*listed[-1:], *(key for way in shape.fields_of(listed) for key in way)}, rows_from)


def _matches(keys: Iterable[str], rows_from: str | None) -> bool:
    return rows_from is not None and any(re.search(rows_from, snake_case(key)) for key in keys)


def _merged(shape: _Shape, listed: Keys | None) -> list[list[Keys]]:
    """The ways to each field. Values with the same last key that no record has together are one field."""
    fields: dict[object, list[list[Keys]]] = {}
    for keys, holders in shape.holders.items():
        if listed is not None and keys[: len(listed)] == listed:
            continue
        alike = fields.setdefault((len(keys), "*" in keys, folded(_last_key(keys))), [])
        apart = (
            ways for ways in alike if holders and all(_are_apart(holders, shape.holders[way]) for way in ways)
        )
        if ways := next(apart, None):
            ways.append(keys)
        else:
            alike.append([keys])
    place = {keys: number for number, keys in enumerate(shape.holders)}
    return sorted((ways for alike in fields.values() for ways in alike), key=lambda ways: place[ways[0]])


def _are_apart(holders: set[int], others: set[int]) -> bool:
    return bool(others) and holders.isdisjoint(others)


def _with_values(runner: Runner, records: Table, own: Sequence[_Field], level: int) -> Table:
    """Add the column `values_<level>`, a list with the text of each of the records' own values."""
    paths = [_path(way[: way.index("*")] if "*" in way else way) for field in own for way in field.ways]
    if not paths:
        return records
    sql = f"SELECT *, json_extract_string(json, $paths) AS values_{level} FROM {{records}}"
    return runner.query("ingest/json_values", sql, portable=False, records=records, paths=paths)


def _value_sql(fields: Sequence[_Field]) -> Iterator[str]:
    taken: Counter[int] = Counter()
    for field in fields:
        readings = []
        for way in field.ways:
            taken[field.level] += 1
            value = f"values_{field.level}[{taken[field.level]}]"
            inner = way[way.index("*") :] if "*" in way else ()
            readings.append(f"try(json_extract_string({value}, {literal(_path(inner))}))" if inner else value)
        yield f"coalesce({', '.join(readings)})" if readings[1:] else readings[0]


def _names(fields: Sequence[_Field]) -> list[str]:
    """A field is called by its last key, or by all its keys if another has that too or it stands in a list.

    A record and the elements of its list may both have a time or a place. The elements' is then the row's.
    """
    uses = Counter(_last_key(field.ways[0]).lower() for field in fields)
    deepest = {_last_key(field.ways[0]).lower(): field.level for field in fields if len(field.ways[0]) == 1}
    names = []
    for field in fields:
        way, last = field.ways[0], _last_key(field.ways[0])
        before = [*field.above, *(key for key in way if key != "*")][:-1]
        if uses[last.lower()] == 1 and "*" not in way[:-1]:
            before = []
        elif len(way) == 1 and _OF_THE_ROW.search(snake_case(last)):
            before = [] if field.level == deepest[last.lower()] else before or ["record"]
        names.append(".".join([*before, last]))
    return distinct_names(names)


def _last_key(keys: Keys) -> str:
    last = next((key for key in reversed(keys) if key != "*"), "value")
    return {"#0": "lon", "#1": "lat"}.get(last, last)


def _path(keys: Keys) -> str:
    """
    >>> print(_path(("geometry", "coordinates", "#0")), _path(("a.b", "*")))
    $."geometry"."coordinates"[0] $."a.b"[*]
    """
    steps = {"*": "[*]", "#0": "[0]", "#1": "[1]"}
    return "$" + "".join(steps.get(key) or '."' + re.sub(r'(["\\])', r"\\\1", key) + '"' for key in keys)

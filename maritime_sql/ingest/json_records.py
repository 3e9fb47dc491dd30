"""JSON, JSON Lines and GeoJSON as a part, with a column of text for each nested field."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.errors import InputError
from maritime_sql.ingest import limits, text
from maritime_sql.ingest.files import File, sql_path
from maritime_sql.ingest.names import distinct_names
from maritime_sql.ingest.part import Part, reading

Keys = tuple[str, ...]
_POINT: Keys = ("geometry", "coordinates")


def json_parts(runner: DuckRunner, file: File) -> Iterator[Part]:
    with text.opened(file) as stream:
        while block := stream.read(1 << 20) + stream.readline(limits.JSON_DOCUMENT_BYTES):
            text.check_is_text(file, block)
    largest_bytes = min(max(file.path.stat().st_size, 1 << 24), limits.JSON_DOCUMENT_BYTES)
    scan = (
        f"read_json_objects({literal(sql_path(file.path))}, format = 'auto', compression = 'uncompressed', "
        f"hive_partitioning = false, maximum_object_size = {largest_bytes})"
    )
    with reading(file.label):
        fields, documents = _fields(runner, scan)
        # An answer such as {"count": 2, "data": [{...}, {...}]} wraps its records.
        wrappers = [
            keys for keys, kind in fields.items() if isinstance(kind, list) and isinstance(kind[0], dict)
        ]
        if documents == 1 and len(wrappers) == 1:
            scan = f"(SELECT unnest(json_extract(json, {_pointer(wrappers[0])})::JSON[]) AS json FROM {scan})"
            fields, documents = _fields(runner, scan)
    if len(fields) > limits.COLUMNS:
        raise InputError(
            f"{file.label} has more than {limits.COLUMNS:,} fields, so it is not read as a table."
        )
    if fields.pop(_POINT, None):
        fields |= {(*_POINT, "0"): "lon", (*_POINT, "1"): "lat"}
    last = {keys: kind if keys[:2] == _POINT else keys[-1] for keys, kind in fields.items()}
    uses = Counter(last.values())
    names = distinct_names(
        name if uses[name] == 1 or len(keys) == 1 or keys[:2] == _POINT else ".".join(keys)
        for keys, name in last.items()
    )
    columns = {
        name: "VARCHAR[]" if isinstance(kind, list) else "VARCHAR"
        for name, kind in zip(names, fields.values(), strict=True)
    }
    cells = ", ".join(
        (f"cells[{at}]" if kind == "VARCHAR" else f"json_extract_string(cells[{at}], '$[*]')")
        + f" AS {identifier(name)}"
        for at, (name, kind) in enumerate(columns.items(), 1)
    )
    if columns:
        found = f"SELECT json_extract_string(json, [{', '.join(map(_pointer, fields))}]) AS cells FROM {scan}"
        yield Part(file.label, f"(SELECT {cells} FROM ({found}))", columns, (file.path,), rows=documents)


def _fields(runner: DuckRunner, scan: str) -> tuple[dict[Keys, Any], int]:
    """The keys and kind of each field that any record has, and the number of records."""
    shapes = f"SELECT json_structure(json) AS shape, count(*) FROM {scan} GROUP BY shape ORDER BY shape"
    fields: dict[Keys, Any] = {}
    counted = runner.rows(Step("ingest/json_shapes", shapes))
    for shape, _ in counted:
        for keys, kind in _leaves(json.loads(shape or "null"), ()):
            fields[keys] = fields[keys] if isinstance(fields.get(keys), list) else kind
    return fields, sum(records for _, records in counted)


def _leaves(shape: Any, keys: Keys) -> Iterator[tuple[Keys, Any]]:
    if isinstance(shape, dict):
        for key, inner in shape.items():
            yield from _leaves(inner, (*keys, key))
    elif keys:
        yield keys, shape


def _pointer(keys: Keys) -> str:
    return literal("".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys))

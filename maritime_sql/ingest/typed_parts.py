"""Parquet files, tables in memory and the rows of a query, as parts."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import identifier, literal
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError
from maritime_sql.ingest.files import File, Scratch, absolute, partition_values, sql_path
from maritime_sql.ingest.names import distinct_names
from maritime_sql.ingest.part import (
    Part,
    are_many_and_small,
    file_no,
    partition_columns,
    reading,
    traced_view,
)

_STAGE = "ingest/parquet"


def parquet_parts(runner: Runner, files: Sequence[File], scratch: Scratch) -> Iterator[Part]:
    """One part for each schema."""
    for file in files:
        _check_is_whole(file)
    schemas = {}
    if len(files) > 1:
        with reading("a Parquet file"):
            schemas = dict(
                runner.output(_STAGE, "schemas", paths=[sql_path(file.path) for file in files]).rows()
            )
    groups: dict[tuple[object, ...], list[File]] = {}
    for file in files:
        schema = schemas.get(absolute(file.path), file.label)
        groups.setdefault((scratch.holds(file.path), schema, *partition_values(file.label)), []).append(file)
    for (is_copy, *_), group in groups.items():
        with reading(group[0].label):
            part = _parquet_part(runner, group, is_lasting=not (is_copy or are_many_and_small(group)))
        yield part


def _check_is_whole(file: File) -> None:
    with file.open() as stream:
        stream.seek(-4, os.SEEK_END)
        if stream.read() != b"PAR1":
            raise InputError(f"{file.label} is a truncated Parquet file. Fetch it again.")


def _parquet_part(runner: Runner, files: list[File], *, is_lasting: bool) -> Part:
    paths = [sql_path(file.path) for file in files]
    own = runner.output(_STAGE, "first_file", path=paths[0]).columns()
    partitions = partition_columns(files, own, file_no(files))
    selected, columns = _usable_columns(own)
    columns |= dict.fromkeys(partitions, "VARCHAR")
    may_hide_nan = not is_lasting or runner.output(_STAGE, "may_hide_nan", paths=paths).row()[0]

    def scan(*, can_have_nan: bool, is_partitioned: bool = False) -> str:
        settings = f"hive_partitioning = {literal(is_partitioned)}, hive_types_autocast = false"
        return f"read_parquet({literal(paths)}, {settings}, can_have_nan = {literal(can_have_nan)})"

    def plain(*, can_have_nan: bool) -> Table:
        kept = ", ".join([selected, *map(identifier, partitions)]) if selected != "*" else selected
        sql = f"SELECT {kept} FROM {scan(can_have_nan=can_have_nan, is_partitioned=bool(partitions))}"
        return runner.query("ingest/parquet_rows", sql)

    is_shadowed = bool({"file_index", "file_row_number"} & set(map(str.lower, own)))
    traced = traced_view(
        runner,
        ", ".join([selected, *partitions.values()]),
        scan(can_have_nan=may_hide_nan),
        file_no="1" if is_shadowed else file_no(files),
        row="row_number() OVER ()" if is_shadowed else "file_row_number + 1",
    )
    part = Part([file.label for file in files], columns, traced, files)
    if not is_lasting:
        # The rows are scanned several times, so they are copied from files that are slow to open or do not
        # last.
        stored = runner.run(
            _STAGE,
            "copied",
            "copied_rows",
            traced=traced,
            is_scattered=are_many_and_small(files),
            names=list(columns),
        )
        return part._replace(traced=stored.copied, plain=stored.copied_rows)
    return part._replace(
        plain=plain(can_have_nan=may_hide_nan),
        plain_without_nan=plain(can_have_nan=False) if may_hide_nan else None,
    )


def table_part(runner: Runner, table: Table, label: str) -> Part:
    """A part of rows that the engine holds already."""
    selected, columns = _usable_columns(table.columns())
    plain = runner.query("ingest/given", f"SELECT {selected} FROM {{given}}", portable=False, given=table)
    traced = traced_view(runner, "*", "{plain}", row="row_number() OVER ()", plain=plain)
    return Part([label], columns, traced, plain=plain)


def memory_part(runner: Runner, rows: Any, label: str) -> Part:
    """From an Arrow table, a data frame, a lazy frame, a DuckDB relation or an Arrow dataset."""
    import pyarrow

    try:
        if hasattr(rows, "collect_schema") and hasattr(rows, "collect"):
            rows = rows.collect()
        convert = getattr(rows, "to_arrow_table", None) or getattr(rows, "to_table", None)
        table = convert() if convert else pyarrow.table(_without_shapes(rows))
    except Exception as error:  # Each library has exceptions of its own.
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"Cannot read {label} ({cause}). Give paths, an Arrow table, a data frame or a DuckDB relation."
        ) from error
    if not table.num_columns:
        raise InputError(f"Cannot read {label}: it has no columns.")
    runner.inputs.append({"path": label, "rows": table.num_rows})
    return _arrow_part(runner, table, label)


def arrow_file_part(runner: Runner, file: File) -> Part:
    import pyarrow.feather

    try:
        table = pyarrow.feather.read_table(file.path, memory_map=False)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{file.label} is a truncated or damaged Arrow file. Fetch it again.") from error
    return _arrow_part(runner, table, file.label)._replace(files=[file])


def _arrow_part(runner: Runner, table: Any, label: str) -> Part:
    with reading(label):
        return table_part(runner, runner.from_arrow("given_rows", table), label)


def _without_shapes(rows: Any) -> Any:
    """A GeoDataFrame with its geometry in degrees and as bytes, which Arrow can hold."""
    if not hasattr(rows, "to_wkb"):
        return rows
    return (rows.to_crs(4326) if rows.crs else rows).to_wkb()


def _usable_columns(columns: dict[str, str]) -> tuple[str, dict[str, str]]:
    """What to select so that no column has a name that the reader keeps for itself, and the columns then."""
    names = distinct_names(columns)
    if names == list(columns):
        return "*", dict(columns)
    selected = ", ".join(
        f"{identifier(old)} AS {identifier(new)}" for old, new in zip(columns, names, strict=True)
    )
    return selected, dict(zip(names, columns.values(), strict=True))

"""The least that a load can do: `python load_duckdb.py FILE DB`, one typed read into a table."""

import sys

import duckdb

source, database = sys.argv[1:]
TYPES = {"MMSI": "INTEGER", "BaseDateTime": "TIMESTAMP", "mmsi": "INTEGER", "ts": "TIMESTAMP"}

with duckdb.connect(database, config={"storage_compatibility_version": "v1.0.0"}) as connection:
    connection.execute("SET enable_progress_bar = false")
    if source.endswith(".parquet"):
        connection.execute("CREATE TABLE positions AS FROM read_parquet(?)", [source])
    elif "*" in source:
        connection.execute("CREATE TABLE positions AS FROM read_csv(?)", [source])
    else:
        with open(source) as text:  # noqa: PTH123
            types = {name: TYPES[name] for name in text.readline().strip().split(",") if name in TYPES}
        connection.execute("CREATE TABLE positions AS FROM read_csv(?, types = ?)", [source, types])

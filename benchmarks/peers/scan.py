"""A plain scan, which reads every value once: `python scan.py FILE`."""

import sys

import duckdb

duckdb.execute(f"SELECT count(*), sum(hash(t)) FROM '{sys.argv[1]}' AS t").fetchall()

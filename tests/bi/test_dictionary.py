"""To rewrite docs/dictionary.md from the comments, run this with UPDATE_DOCS=1."""

import os
from itertools import groupby
from pathlib import Path

import duckdb
import pytest

import maritime_sql
from maritime_sql.results.dictionary import comments_of
from maritime_sql.results.macros import all_macros

pytestmark = pytest.mark.slow

PAGE = Path(__file__).resolve().parents[2] / "docs" / "dictionary.md"
OPENING = """# Data dictionary

This page is generated from the comments in the database, which come from `sql/dictionary/`.
`FROM data_dictionary` gives them in SQL. To rewrite it, run
`UPDATE_DOCS=1 pytest tests/bi/test_dictionary.py`.
"""


def described(db):
    with duckdb.connect(db, read_only=True) as connection:
        return connection.execute(
            "SELECT schema_name || '.' || table_name, table_comment, column_name, data_type, column_comment "
            "FROM data_dictionary ORDER BY schema_name, table_name, column_index"
        ).fetchall()


def test_every_table_and_column_has_its_own_comment(full):
    rows = described(full.db)
    files = {f"{path.parent.name}.{path.stem}" for path in full.out.glob("*/*.parquet")}
    assert files <= {row[0] for row in rows}
    assert sorted({table for table, comment, *_ in rows if not comment}) == []
    lacking = [
        f"{table}.{column}"
        for table, _, column, _, comment in rows
        if comment in (None, comments_of(table).get("_other"))
    ]
    assert lacking == []


def test_a_folder_has_the_same_dictionary(full):
    query = "FROM data_dictionary ORDER BY ALL"
    assert maritime_sql.sql(query, out=full.out).fetchall() == maritime_sql.sql(query, db=full.db).fetchall()


def test_the_inputs_own_columns_are_commented(tmp_path):
    (tmp_path / "a.csv").write_text("inspection_id,codes,inspector's note\n1,07105,wet\n")
    maritime_sql.load_psc(tmp_path / "a.csv", db=tmp_path / "a.duckdb").close()
    assert all(comment for *_, comment in described(tmp_path / "a.duckdb"))


def test_the_page_is_up_to_date(full):
    lines = [OPENING, "## Macros", "", "| Macro | What it gives | Example |", "|---|---|---|"]
    for macro in sorted(all_macros().values()):
        if macro.kind != "VIEW" and not macro.name.startswith("_"):
            lines.append(f"| `{macro.name}` | {macro.description} | `{macro.example}` |")
    for (table, about), columns in groupby(described(full.db), lambda row: row[:2]):
        lines += ["", f"## {table.removeprefix('main.')}", "", about, ""]
        lines += ["| Column | Type | Meaning |", "|---|---|---|"]
        lines += [f"| `{column}` | {kind} | {comment} |" for *_, column, kind, comment in columns]
    page = "\n".join(lines) + "\n"
    if os.environ.get("UPDATE_DOCS"):
        PAGE.write_text(page, encoding="utf-8")
    assert PAGE.read_text(encoding="utf-8") == page, __doc__

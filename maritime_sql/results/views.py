"""In a database, the tables with a row per fix or tick are views of one stored copy of the cleaned tracks.

The private tables that a view reads stay for as long as the view does, whatever is loaded or cleared.
"""

from collections.abc import Mapping

from maritime_sql.engine.stages import load_stage
from maritime_sql.engine.steps import identifier, literal, without_comments
from maritime_sql.results.database import DatabaseStore, private_table
from maritime_sql.results.record import StoredView
from maritime_sql.results.store import Change, Splice, Store
from maritime_sql.results.stores import OfferedView, Stores

STAGE = "results/views"


def views_in(store: Store) -> dict[str, StoredView]:
    if not isinstance(store, DatabaseStore):
        return {}
    writers = {name: run for name, run in store.last_writers().items() if name in store.relations}
    return {
        name: run.provenance["views"][name]
        for name, run in writers.items()
        if name in run.provenance.get("views", {}) and store.relations[name].kind == "VIEW"
    }


def with_views(stores: Stores, store: Store, changes: list[Change]) -> list[Change]:
    """The changes as this store makes them. The tables that a view reads come before it."""
    if not isinstance(store, DatabaseStore):
        return changes
    stored, public = views_in(store), []
    private: dict[str, Change] = {}
    for change in changes:
        if change.splice and change.name in stored:
            view, parts = _spliced(store, change.name, stored[change.name], change.splice)
            definition = _with_recent_rows(view, change.splice)
        elif not change.splice and store is stores.read_from and change.name in stores.views:
            view, parts = _new(store, change.name, stores.views[change.name], stores.run_id)
            definition = view["query"]
        else:
            public.append(change)
            continue
        stores.noted.setdefault("views", {})[change.name] = view
        private |= {part.name: part for part in parts}
        public.append(Change(change.name, change.rows, definition=definition))
    return [*private.values(), *public]


def _new(store: DatabaseStore, name: str, offer: OfferedView, run_id: str) -> tuple[StoredView, list[Change]]:
    # The cache gives its tables the same names, and so shares them.
    tables = {role: private_table(role, rows.fingerprint or run_id) for role, rows in offer.tables.items()}
    parts = [
        Change(table, offer.tables[role]) for role, table in tables.items() if table not in store.relations
    ]
    return StoredView(tables=tables, query=_query(name.partition(".")[2], tables, offer.values)), parts


def _query(output: str, tables: Mapping[str, str], values: Mapping[str, object]) -> str:
    """An output of the stage as one query, with its earlier steps and its parameters written in."""
    sources = {role: _quoted(table) for role, table in tables.items()}
    for planned in load_stage(STAGE).plan([output], {}):
        sql = planned.step.with_tables(sources).with_parameters_as(lambda name: literal(values[name]))
        sources[planned.name] = f"({without_comments(sql).strip()})"
    return f"SELECT * FROM {sources[output]} AS {output}"


def _spliced(
    store: DatabaseStore, name: str, view: StoredView, splice: Splice
) -> tuple[StoredView, list[Change]]:
    """A refresh leaves the cleaned tracks as they are. It marks the rows that are gone, and adds its own."""
    is_first = "marks" not in view["tables"]
    tables = view["tables"] | {
        role: private_table(role, name.replace(".", "_")) for role in ("marks", "recent")
    }
    key, *bounds = map(identifier, splice.marks.columns())
    earlier = "" if is_first else f" UNION ALL SELECT * FROM {store.sql_name(tables['marks'])}"
    columns = ", ".join([key, *(f"min({bound}) AS {bound}" for bound in bounds)])
    merged = f"SELECT {columns} FROM (SELECT * FROM {{marks}}{earlier}) GROUP BY {key}"
    marks = store.runner.query("marks", merged, portable=False, marks=splice.marks).materialize()
    recent = Change(tables["recent"], splice.added, splice=None if is_first else splice)
    return StoredView(tables=tables, query=view["query"]), [Change(tables["marks"], marks), recent]


def _with_recent_rows(view: StoredView, splice: Splice) -> str:
    marks, recent = (_quoted(view["tables"][role]) for role in ("marks", "recent"))
    return splice.kept_rows(f"({view['query']})", marks) + f"\nUNION ALL\nSELECT * FROM {recent}"


def _quoted(table: str) -> str:
    """With no catalog, so that the view works under whatever name a client gives the file."""
    return ".".join(map(identifier, table.split(".", 1)))

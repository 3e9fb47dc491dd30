"""What an analysis hands over, and what its caller gets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from duckdb import DuckDBPyRelation

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import StorageError
from maritime_sql.results.caveats import Caveat
from maritime_sql.results.display import TextTable, printable, readable_table
from maritime_sql.results.record import Run
from maritime_sql.results.relations import LazyRows, relation_for_caller

if TYPE_CHECKING:
    from geopandas import GeoDataFrame


class Preview(NamedTuple):
    """A few rows for the printout: ordered and limited."""

    title: str
    rows: Table


@dataclass
class Findings:
    schema: str
    tables: Mapping[str, Table | None]
    """Each table that the command owns. None removes an earlier run's."""
    summary: list[str]
    """Sentences for the user."""
    previews: Sequence[Preview] = ()
    appended: Sequence[str] = ()
    """The tables whose rows are added to the stored ones, where the others replace them."""
    chosen: dict[str, Any] = field(default_factory=dict)
    """Settings that the run took from the data, for the run record."""
    facts: dict[str, Any] = field(default_factory=dict)
    """The figures that the summary was made from, fit for JSON."""
    conclusion: str = ""
    """The sentence of the summary that says what was found."""
    caveats: Sequence[Caveat] = ()


class Result(Mapping[str, DuckDBPyRelation]):
    """The tables of a run as DuckDB relations, by key or as attributes: `result.itemsets.df()`.

    They live until `close`, the end of a `with` block, or the end of the last reference to any of them.
    """

    def __init__(self, runner: DuckRunner, findings: Findings, run: Run) -> None:
        self._runner = runner
        self._tables = {table: name for table, name in findings.tables.items() if name}
        self._previews = findings.previews
        self._is_closed = False
        self.schema = findings.schema
        self.summary = findings.summary
        self.run = run
        self.run_id = run.run_id

    def __getitem__(self, table: str) -> DuckDBPyRelation:
        if table not in self._tables:
            raise KeyError(self._no_such(table))
        self._check_open()
        return relation_for_caller(self._runner, self._tables[table])

    def __getattr__(self, table: str) -> DuckDBPyRelation:
        if table.startswith("_"):
            raise AttributeError(table)
        if table not in self._tables:
            raise AttributeError(self._no_such(table))
        return self[table]

    def _no_such(self, table: str) -> str:
        return f"The result has no table {table!r}. It has {', '.join(self)}."

    def __contains__(self, table: object) -> bool:
        return table in self._tables

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def __repr__(self) -> str:
        return "\n".join([*self.lines(), "", f"Tables: {', '.join(self)}"])

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from html import escape

        parts = [f"<p>{'<br>'.join(map(escape, self.summary))}</p>"]
        parts += [f"<h4>{escape(title)}</h4>{table.html()}" for title, table in self._shown_tables()]
        parts.append(f"<p>Tables: {', '.join(self)}</p>")
        # Without these classes, Jupyter would read text between two dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def lines(self) -> list[str]:
        """The summary and the top rows, as the command line prints them."""
        lines = list(map(printable, self.summary))
        for title, table in self._shown_tables():
            lines += ["", printable(title), *table.lines()]
        return lines

    def previews(self) -> Iterator[tuple[str, DuckDBPyRelation]]:
        """The top rows that the command line prints, each with its title."""
        for title, rows in self._previews:
            yield title, self._runner.connection.sql(f"SELECT * FROM {rows}")

    # The next three are shorthands for functions of higher layers, which are imported when they are called.

    def sql(self, query: str, /, *others: "Result", **parameters: object) -> DuckDBPyRelation:
        """Query the tables of this and other results, with the macros. Keywords are the `$name` values."""
        answer: DuckDBPyRelation = import_module("maritime_sql.querying").sql(
            query, results=[self, *others], parameters=parameters
        )
        return answer

    def draw(self, figure: str | None = None) -> Any:
        """The result's main map or chart, or the figure of this name. A notebook displays it."""
        return import_module("maritime_sql.reporting.notebook").draw(self, figure)

    def to_geodataframe(self, table: str | None = None) -> "GeoDataFrame":
        """The result's main lines or places, or those of the table, view or query that is given."""
        return import_module("maritime_sql.querying.geodataframes").geodataframe_of(self, table)

    def lazy_rows(self) -> dict[str, LazyRows]:
        """Each table as an object that any reader of Arrow streams accepts."""
        self._check_open()
        return {name: LazyRows(self._runner, table) for name, table in self._tables.items()}

    def _shown_tables(self) -> Iterator[tuple[str, TextTable]]:
        for title, relation in () if self._is_closed else self.previews():
            if rows := relation.fetchall():
                yield title, readable_table(relation.columns, rows)

    def _check_open(self) -> None:
        if self._is_closed:
            raise StorageError("The result is closed. Read its tables inside the `with` block.")

    def close(self) -> None:
        self._is_closed = True
        self._runner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

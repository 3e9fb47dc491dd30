"""The kinds of data that `load` stores, and how a run reads them back or adds to them."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import identifier
from maritime_sql.engine.tables import Outputs, Table, fingerprint_of
from maritime_sql.errors import InputError, OptionError, option_name
from maritime_sql.results.caveats import Caveat
from maritime_sql.results.store import Store
from maritime_sql.results.stores import stores_of


class Dataset(NamedTuple):
    schema: str
    noun: str
    """What messages call it."""
    keys: Mapping[str, Sequence[str]]
    """The tables that it cannot be without, each with the columns that tell its rows apart."""
    other_tables: Sequence[str] = ()
    """The others that analyses may read. Every dataset also has `rejects`, which none reads."""

    @property
    def command(self) -> str:
        return f"load {self.schema}"

    @property
    def tables(self) -> list[str]:
        """Those that results depend on, as `schema.table`."""
        return [f"{self.schema}.{table}" for table in (*self.keys, *self.other_tables)]

    def is_in(self, store: Store) -> bool:
        """A table of the user's may happen to have the same name."""
        names = {f"{self.schema}.{table}": keys for table, keys in self.keys.items()}
        return all(name in store.sources and keys[0] in store.columns(name) for name, keys in names.items())

    def read(self, runner: Runner) -> Outputs | None:
        """The loaded tables, for an analysis. Its run then depends on them, and has their caveats."""
        stores = stores_of(runner)
        store = self._first_holder(stores.sources)
        if store is None:
            stores.digests |= dict.fromkeys(self.tables)
            return None
        stores.read_from = stores.read_from or store
        stores.caveats += self.caveats_in(store)
        tables = self._tables_in(store)
        for table, rows in tables.items():
            if (name := f"{self.schema}.{table}") in self.tables:
                stores.digests[name] = store.digest(name)
                rows.fingerprint = fingerprint_of((), name, stores.digests[name])
        stores.has_read_ais |= self is AIS
        if stores.window and self is AIS:
            tables["positions"] = stores.window.positions
        return tables

    def require(self, runner: Runner) -> Outputs:
        """Like `read`, for a run that was given no other input."""
        if (tables := self.read(runner)) is not None:
            return tables
        places = " and ".join(str(store) for store in stores_of(runner).sources if store.path)
        raise InputError(
            (f"No {self.noun} can be found in {places}. " if places else "There is no input. ")
            + f"Name a file, a folder or a glob, or run `{self.command}` with the same "
            f"{option_name('db')} or {option_name('out')} first."
        )

    def earlier(self, runner: Runner) -> Outputs | None:
        """For a load: the stored tables that it adds to. None if there are none, or if it replaces them."""
        stores = stores_of(runner)
        store = self._first_holder(stores.destinations)
        if store is None or getattr(runner.options, "replace", False):
            return None
        main_table = self.tables[0]
        for other in stores.destinations:
            if other is not store and not (
                self.is_in(other) and other.digest(main_table) == store.digest(main_table)
            ):
                raise OptionError(
                    f"{store} and {other} hold different rows of {main_table}. "
                    "Load into one of them at a time."
                )
        stores.is_adding = True
        stores.caveats += [caveat for caveat in self.caveats_in(store) if caveat == "synthetic"]
        return self._tables_in(store)

    def caveats(self, runner: Runner) -> list[Caveat]:
        store = self._first_holder(stores_of(runner).sources)
        return self.caveats_in(store) if store else []

    def caveats_in(self, store: Store) -> list[Caveat]:
        """Each load records those of the whole dataset."""
        return next((run.caveats for run in reversed(store.runs) if run.command == self.command), [])

    def _first_holder(self, stores: Sequence[Store]) -> Store | None:
        return next(filter(self.is_in, stores), None)

    def _tables_in(self, store: Store) -> Outputs:
        names = [name for name in (*self.tables, f"{self.schema}.rejects") if name in store.sources]
        return Outputs({name.partition(".")[2]: store.read(name) for name in names})


AIS = Dataset("ais", "AIS", {"positions": ["vessel_id", "ts"], "vessels": ["vessel_id", "first_ts"]})
PSC = Dataset(
    "psc",
    "inspections",
    {"inspections": ["inspection_id"], "deficiencies": ["inspection_id", "code"], "codes": ["code"]},
    ["categories", "ship_types"],
)
ACCIDENTS = Dataset(
    "accidents", "accidents", {"records": ["accident_id"], "causes": ["accident_id", "cause"]}, ["attributes"]
)
PORTS = Dataset("ports", "ports", {"ports": ["port", "lon", "lat"]})
DATASETS = (AIS, PSC, ACCIDENTS, PORTS)

LOADED_TABLES = [name for dataset in DATASETS for name in dataset.tables]


def note_queried_tables(runner: Runner) -> None:
    """An analysis whose input is a query depends on the stored tables that the query names."""
    stores = stores_of(runner)
    queries = " ".join(str(each.get("query", "")) for each in runner.inputs).lower().replace('"', "")
    named = set(re.findall(r"\w+\.\w+", queries))
    for store in stores.sources:
        for name in sorted((named & store.sources.keys()) - stores.digests.keys()):
            stores.read_from = stores.read_from or store
            stores.digests[name] = store.digest(name)
            writer = store.last_writers().get(name)
            stores.caveats += writer.caveats if writer else []


def new_rows(runner: Runner, given: Table, stored: Table, keys: Sequence[str]) -> Table:
    """The given rows whose keys are not stored. If only these are appended, a second load adds nothing."""
    sql = f"SELECT given.* FROM {{given}} ANTI JOIN {{stored}} ON {_same(keys)}"
    return runner.query("results/new_rows", sql, given=given, stored=stored).materialize()


def changed_rows(runner: Runner, given: Table, stored: Table, keys: Sequence[str]) -> Table:
    """The given rows whose keys are stored, but not with their values in the columns that both have."""
    shared = [column for column in given.columns() if column in stored.columns()]
    sql = (
        f"SELECT given.* FROM {{given}} SEMI JOIN {{stored}} AS keyed ON {_same(keys, 'keyed')}\n"
        f"ANTI JOIN {{stored}} ON {_same(shared)}"
    )
    return runner.query("results/changed_rows", sql, given=given, stored=stored).materialize()


def updated_rows(runner: Runner, given: Table, stored: Table, keys: Sequence[str]) -> Table:
    """A view of the whole table, with the given rows in place of the stored ones that have their keys."""
    sql = (
        f"SELECT stored.* FROM {{stored}} ANTI JOIN {{given}} ON {_same(keys)}\n"
        "UNION ALL BY NAME\nSELECT * FROM {given}"
    )
    return runner.query("results/updated_rows", sql, portable=False, given=given, stored=stored)


def _same(columns: Sequence[str], stored: str = "stored") -> str:
    return " AND ".join(
        f"given.{each} IS NOT DISTINCT FROM {stored}.{each}" for each in map(identifier, columns)
    )

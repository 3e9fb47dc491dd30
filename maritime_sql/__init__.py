"""SQL-centric maritime analytics on DuckDB.

Each public function takes paths, Arrow tables, data frames or DuckDB relations, with the options of its
command as keywords, and returns a `Result` of relations.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from maritime_sql.catalog import COMMANDS
from maritime_sql.errors import BudgetError, InputError, MaritimeError, OptionError, StepError, StorageError

__version__ = "0.2.0"

if TYPE_CHECKING:
    from maritime_sql.analyses.accidents import accidents as accidents
    from maritime_sql.analyses.accidents.load import load_accidents as load_accidents
    from maritime_sql.analyses.clusters import clusters as clusters
    from maritime_sql.analyses.cooccur import cooccur as cooccur
    from maritime_sql.analyses.encounters import encounters as encounters
    from maritime_sql.analyses.events import events as events
    from maritime_sql.analyses.load_ais import load_ais as load_ais
    from maritime_sql.analyses.load_ports import load_ports as load_ports
    from maritime_sql.analyses.psc.load import load_psc as load_psc
    from maritime_sql.analyses.psc.profile import psc_profile as psc_profile
    from maritime_sql.analyses.psc.rules import psc_rules as psc_rules
    from maritime_sql.analyses.psc.suggest import psc_suggest as psc_suggest
    from maritime_sql.analyses.rules import rules as rules
    from maritime_sql.analyses.trips import trips as trips
    from maritime_sql.analyses.vessel import vessel as vessel
    from maritime_sql.demonstration import demo as demo
    from maritime_sql.querying import sql as sql
    from maritime_sql.reporting import report as report
    from maritime_sql.results.result import Result as Result
    from maritime_sql.upkeep.cache import cache as cache
    from maritime_sql.upkeep.refresh import refresh as refresh

# Imported on first use: DuckDB alone takes longer to import than `--help` may.
_MODULES = {command.function: command.module for command in COMMANDS} | {"Result": "results.result"}

__all__ = ["BudgetError", "InputError", "MaritimeError", "OptionError", "StepError", "StorageError"]
__all__ += list(_MODULES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__

"""Options of the commands that look after a store."""

from dataclasses import dataclass

from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.base import FilePath, option
from maritime_sql.options.run import RunOptions
from maritime_sql.units import size_bytes


@dataclass(kw_only=True, eq=False, repr=False)
class RefreshOptions(RunOptions):
    """Bring a store's results up to date, and say what is new.

    Each analysis whose input has changed is run again with the options that it had. With both --db and
    --out, the database is refreshed and its tables are then copied to the folder, which dashboards can read
    without locking the database.
    """

    EXAMPLE = "refresh --db maritime.duckdb --out published"
    UNUSED = frozenset({"synthetic"})

    db: FilePath | None = option(None, "Refresh this DuckDB file.", "FILE")
    out: FilePath | None = option(None, "Refresh this folder or, with --db, publish to it.", "DIR")
    from_: FilePath | None = option(
        None, "Take the loaded data from this database or folder, and leave it unchanged.", "STORE"
    )
    rebuild: bool = option(False, "Run every analysis again on all of its input, even if it is not stale.")

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_names_a_store(self)


@dataclass(kw_only=True, eq=False, repr=False)
class CacheOptions(RunOptions):
    """Show or free the space that a store's cache takes.

    The cache keeps cleaned tracks and other costly steps, so that later runs on the loaded data need not
    compute them again. Clearing it loses no loaded data and no result.
    """

    EXAMPLE = "cache --db maritime.duckdb --clear"
    UNUSED = frozenset({"synthetic", "from_", "cache"})

    db: FilePath | None = option(None, "The DuckDB file.", "FILE")
    out: FilePath | None = option(None, "The folder of results.", "DIR")
    clear: bool = option(False, "Empty the cache, and give its space back to the disk.")
    limit: str | None = option(
        None, "From now on, keep at most this much, such as 2GB. 0 keeps nothing.", "SIZE", size_bytes
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_names_a_store(self)
        if self.db and self.out:
            raise OptionError(f"Give {option_name('db')} or {option_name('out')}: each has its own cache.")


def _check_names_a_store(options: RunOptions) -> None:
    if not (options.db or options.out):
        raise OptionError(f"Name the store with {option_name('db')} or {option_name('out')}.")

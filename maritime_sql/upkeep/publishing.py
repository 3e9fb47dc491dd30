"""Copies a database's tables to a folder, which dashboards can read without locking the database."""

from maritime_sql.errors import StorageError, option_name
from maritime_sql.results.datasets import LOADED_TABLES
from maritime_sql.results.ownership import harmless_changes
from maritime_sql.results.store import Change, Store


def publish(database: Store, folder: Store) -> int:
    """Write the tables that the folder lacks or has from another run, and return their number."""
    known, published = ({run.run_id for run in store.runs} for store in (database, folder))
    writers, folder_writers = database.last_writers(), folder.last_writers()
    changes = []
    for name, run in writers.items():
        theirs = folder_writers.get(name) if name in folder.sources else None
        if name not in database.sources:
            changes += [Change(name, None)] if theirs and theirs.run_id in known else []
            continue
        is_same = theirs is not None and theirs.run_id == run.run_id
        if theirs and name in LOADED_TABLES:
            has_same_rows = folder.digest(name) == database.digest(name)
            if not has_same_rows and theirs.run_id not in known:
                raise StorageError(
                    f"{folder} holds loaded data of its own in {name}, which publishing would replace. "
                    f"Give another {option_name('out')}."
                )
            is_same = is_same and has_same_rows
        if not is_same:
            changes.append(Change(name, database.read(name), run_id=run.run_id))
    runs = [run for run in database.runs if run.run_id not in published]
    if changes or runs:
        with folder.staged(harmless_changes(folder, changes, ()), runs):
            pass
    return sum(change.rows is not None for change in changes)

"""Opens the input of a port state control command: files, or else what `load psc` stored."""

from maritime_sql.analyses.psc.history import Source
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.options.psc import PscOptions


def open_source(runner: DuckRunner, source: object, options: PscOptions) -> Source:
    # A run on loaded data need not import the readers of files.
    if source is None:
        from maritime_sql.analyses.psc.stored import StoredSource

        return StoredSource(runner, options)
    from maritime_sql.analyses.psc.files import FileSource

    files = FileSource(runner, source, options)
    files.require_deficiencies()
    return files

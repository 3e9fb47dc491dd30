"""Starts the command line. It imports late, so that Ctrl-C is handled from the first moment."""

import gc
import io
import os
import signal
import sys

from maritime_sql.errors import MaritimeError, name_options_as_flags

_REFUSED = 2
_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""More than the imports make."""


def main() -> None:
    name_options_as_flags()
    # A scheduler's SIGTERM gets the same clean-up as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A ship's name may not fit the terminal's encoding.
    # NumPy's idle threads would spin on the cores that DuckDB needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        _run(sys.argv[1:])
        sys.stdout.flush()
    except BaseException as error:
        if _comes_from_interrupt(error):
            sys.exit(_INTERRUPTED)
        if isinstance(error, MaritimeError):
            print(f"Error: {error}", file=sys.stderr)
            sys.exit(_REFUSED)
        if isinstance(error, BrokenPipeError):  # Such as `| head`. Python would flush once more at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The work is over, and only clean-up is left.
        gc.freeze()  # Spares the search for cycles at exit, which is a tenth of a small run.


def _run(arguments: list[str]) -> None:
    from maritime_sql.commands.calling import call_command
    from maritime_sql.commands.plain import read_plain_call

    if plain := read_plain_call(arguments):
        call_command(*plain)
    else:
        from maritime_sql.commands.groups import app

        app(arguments, prog_name="maritime-sql")


def _comes_from_interrupt(error: BaseException | None) -> bool:
    """A library that is interrupted, even in its import, may raise an error of its own."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None

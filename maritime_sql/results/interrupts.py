"""What Ctrl-C does to a run: it stops it cleanly, unless the run has begun to commit."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from maritime_sql.engine.interrupt import interruptible


@contextmanager
def stoppable(interrupt: Callable[[], object]) -> Iterator[None]:
    """Libraries report an interrupt in many ways. Each becomes `KeyboardInterrupt` here."""
    was_signalled = threading.Event()

    def stop() -> None:
        was_signalled.set()
        interrupt()

    try:
        with interruptible(stop):
            yield
    except Exception:
        if was_signalled.is_set():
            raise KeyboardInterrupt from None
        raise


@contextmanager
def interrupts_held(*, for_good: bool) -> Iterator[None]:
    """Put off Ctrl-C until the block ends, or ignore it `for_good` in a process that is about to exit."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    numbers = [
        each
        for each in (signal.SIGINT, signal.SIGTERM)
        if signal.getsignal(each) is signal.default_int_handler
    ]
    for number in numbers:
        signal.signal(number, signal.SIG_IGN if for_good else lambda number, _: held.append(number))
    try:
        yield
    finally:
        for number in [] if for_good else numbers:
            signal.signal(number, signal.default_int_handler)
    if held:
        raise KeyboardInterrupt

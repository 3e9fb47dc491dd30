"""Ctrl-C for a running query. Python handles signals only between statements, so a thread listens."""

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


@contextmanager
def interruptible(interrupt: Callable[[], object]) -> Iterator[None]:
    """Call `interrupt` as soon as a signal arrives that will raise `KeyboardInterrupt`."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    earlier_fd = signal.set_wakeup_fd(sender.fileno())

    def listen() -> None:
        while received := receiver.recv(1):
            if signal.getsignal(received[0]) is signal.default_int_handler:
                interrupt()
            if earlier_fd != -1:  # An event loop was listening before us.
                with suppress(OSError):
                    os.write(earlier_fd, received)

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    try:
        yield
    finally:
        signal.set_wakeup_fd(earlier_fd)
        sender.close()
        listener.join()
        receiver.close()

"""One line on standard error that names the running step."""

import sys
import threading
import time
from collections.abc import Callable

_QUIET_START_S = 0.5
_REFRESH_S = 0.15
_ERASE_LINE = "\r\x1b[2K"


class Progress:
    def __init__(self, percent_done: Callable[[], float] | None) -> None:
        """Without `percent_done` nothing is ever shown."""
        self.step = ""
        self._shown = False
        self._stopped = threading.Event()
        self._thread = None
        if percent_done:
            self._thread = threading.Thread(target=self._refresh, args=(percent_done,), daemon=True)
            self._thread.start()

    def clear(self) -> None:
        if self._shown:
            self._shown = False
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)

    def stop(self) -> None:
        self._stopped.set()
        if self._thread:
            self._thread.join()
        self.clear()

    def _refresh(self, percent_done: Callable[[], float]) -> None:
        started_s = time.monotonic()
        self._stopped.wait(_QUIET_START_S)
        while not self._stopped.wait(_REFRESH_S):
            percent = percent_done()
            line = f"{time.monotonic() - started_s:5.1f} s  {self.step}"
            line += f" {percent:.0f}%" if percent > 0 else ""
            self._shown = True
            print(_ERASE_LINE + line, end="", file=sys.stderr, flush=True)

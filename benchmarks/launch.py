"""Runs the command in its arguments, and prints its seconds and peak MB."""

import os
import sys
import time

silenced = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
started_s = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silenced), 0)
print(time.perf_counter() - started_s, usage.ru_maxrss / 1024)
sys.exit(bool(status))

"""`stopwatch.py REPORT SECONDS COMMAND...` runs a command and writes what it cost, as JSON.

This is a process of its own because a child's peak memory starts at its parent's.
"""

import json
import os
import signal
import sys
import time

if __name__ == "__main__":
    report, limit, *command = sys.argv[1:]
    started = time.perf_counter()
    child = os.posix_spawnp(command[0], command, os.environ)
    signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
    signal.setitimer(signal.ITIMER_REAL, float(limit))
    _, status, usage = os.wait4(child, 0)
    left, _ = signal.setitimer(signal.ITIMER_REAL, 0)
    cost = {
        "status": os.waitstatus_to_exitcode(status) if left else None,
        "seconds": time.perf_counter() - started,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "megabytes": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6,
    }
    with open(report, "w") as file:  # noqa: PTH123
        json.dump(cost, file)

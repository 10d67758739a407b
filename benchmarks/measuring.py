"""Timing and printing. Every peer runs in the same process or beside it, on the same cores."""

import os
import subprocess
import sys
import time
from pathlib import Path

from subtui.parallel import confine_libraries

confine_libraries()

SUBTUI = str(Path(sys.executable).with_name("subtui"))
SHARED = Path(os.environ.get("SUBTUI_SHARED", Path(__file__).parents[2] / "shared"))


def best_of(function, repeats=3, enough=3.0):
    """The fastest of some calls, in seconds. A slow function is called once."""
    times = []
    while len(times) < repeats and sum(times) < enough:
        began = time.perf_counter()
        function()
        times.append(time.perf_counter() - began)
    return min(times)


_WATCH = """import os, sys, time
began = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, each, os.devnull, os.O_WRONLY, 0) for each in (1, 2)]
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - began, usage.ru_maxrss / 1024, status)"""


def process(*command):
    """Seconds and peak megabytes. A small process starts it, since a child inherits the peak."""
    output = subprocess.check_output([sys.executable, "-Sc", _WATCH, *map(str, command)])
    seconds, peak, status = map(float, output.split())
    if status:
        raise RuntimeError(f"{command} failed")
    return seconds, peak


def python(code, *arguments):
    """The number that the code prints last."""
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return float(subprocess.check_output(command).split()[-1])


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def spell(seconds):
    if seconds < 0.001:
        return f"{1e6 * seconds:.0f} µs"
    return (
        f"{seconds:.1f} s"
        if seconds >= 1
        else f"{1000 * seconds:.{0 if seconds >= 0.01 else 1}f} ms"
    )


def times(ratio):
    return f"{ratio:.{0 if ratio >= 20 else 1 if ratio >= 2 else 2}f}×"

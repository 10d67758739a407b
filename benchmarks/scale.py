"""Large tables through the command line, beside pandas reading the same file."""

import json
import subprocess
import sys

import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from benchmarks.measuring import SUBTUI, heading, process, python, row, spell, times
from benchmarks.tables import FOLDER, path_of, planted, sparse_cells

_PANDAS = """import os, sys, time
del os.environ["OMP_NUM_THREADS"]  # which would hold Arrow to one thread
import pandas, pyarrow.csv
began = time.perf_counter()
pandas.read_csv(sys.argv[1], engine=sys.argv[2])
print(time.perf_counter() - began)"""
_OWN = """import sys, time
from subtui.api.request import Request
import subtui.files.delimited
began = time.perf_counter()
Request.of({}).start(sys.argv[1]).table
print(time.perf_counter() - began)"""
WIDE = 3, 5, 7, 10


def reading():
    heading(
        "Reading", "table", "subtui", "pandas with pyarrow", "time", "peak over the table's size"
    )
    for rows, columns in (1_000_000, 50), (5000, 1000):
        path = path_of(rows, columns)
        turns = [(python(_OWN, path), python(_PANDAS, path, "pyarrow")) for _ in range(9)]
        own, theirs = map(min, zip(*turns, strict=True))
        peak, idle = (
            process(sys.executable, "-c", _OWN, each)[1] for each in (path, path_of(100, 10))
        )
        row(
            f"{rows:,} × {columns:,}",
            spell(own),
            spell(theirs),
            times(own / theirs),
            times((peak - idle) * 2**20 / (8 * rows * columns)),
        )


def discovering():
    heading(
        "discover, as a whole process",
        "table",
        "subtui",
        "peak",
        "pandas.read_csv",
        "time",
        "found",
    )
    process(SUBTUI, "discover", path_of(1000, 20))
    for rows, columns, widths in (
        (1_000_000, 50, (3, 5)),
        (5000, 1000, WIDE),
        (200, 20_000, (3, 10)),
    ):
        path = path_of(rows, columns, widths=widths)
        command = SUBTUI, "discover", path, "-o", FOLDER / "labels.csv", "--force"
        turns = [(*process(*command), python(_PANDAS, path, "c")) for _ in range(5)]
        own, peak, theirs = map(min, zip(*turns, strict=True))
        found = json.loads(
            subprocess.run(
                [SUBTUI, "discover", path, "--json"], capture_output=True, check=True
            ).stdout
        )["alternatives"]
        truths = planted(rows, columns, widths=widths)[1]
        hits = sum(any(adjusted_rand_score(t, a["labels"]) > 0.8 for a in found) for t in truths)
        row(
            f"{rows:,} × {columns:,}",
            spell(own),
            f"{peak:,.0f} MB",
            spell(theirs),
            times(own / theirs),
            f"{hits} of {len(truths)}, {len(found) - hits} spurious",
        )


def sparse():
    heading("discover on a sparse .h5ad, as a whole process", "table", "time", "peak", "AMI")
    path, types = sparse_cells(200_000, 20_000)
    output = FOLDER / "labels.parquet"
    seconds, peak = process(SUBTUI, "discover", path, "-o", output, "--force")
    score = adjusted_mutual_info_score(types, pd.read_parquet(output)["alternative_1"])
    row("200,000 × 20,000, 5% filled", spell(seconds), f"{peak:,.0f} MB", f"{score:.2f}")


def growth():
    heading("Ten times the rows: 100,000 to 1,000,000 × 50", "command", "time", "memory")
    for command in "describe", "search", "discover":
        small, large = (
            min(process(SUBTUI, command, path_of(rows, 50)) for _ in range(2))
            for rows in (100_000, 1_000_000)
        )
        row(command, *(times(b / a) for a, b in zip(small, large, strict=True)))


def main():
    reading()
    discovering()
    sparse()
    growth()

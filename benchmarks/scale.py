"""Large tables through the command line, beside pandas reading the same file."""

import json
import subprocess
import sys

import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from benchmarks.measuring import SUBTUI, heading, process, python, row, spell, times
from benchmarks.tables import FOLDER, parquet_folder, path_of, planted, sparse_cells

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
_ARROW = """import os, sys, time
os.environ.pop("OMP_NUM_THREADS", None)
from pyarrow import dataset, parquet
began = time.perf_counter()
if sys.argv[2] == "whole":
    parquet.read_table(sys.argv[1])
else:
    sum(map(len, dataset.dataset(sys.argv[1]).to_batches()))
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


def on_disk(rows=12_000_000):
    heading(
        f"{rows:,} × 50 doubles in a Parquet folder, as whole processes",
        *("work", "time", "peak", "of Arrow's time", "ARI"),
    )
    folder, truths = parquet_folder(rows, 50)
    labels, model = FOLDER / "labels.parquet", FOLDER / "model.subtui"
    reading, scan = (min(python(_ARROW, folder, w) for _ in range(3)) for w in ("whole", "scan"))
    row("Arrow reads it (`read_table`)", spell(reading), "", "", "")
    row("Arrow scans it, and keeps nothing", spell(scan), "", times(scan / reading), "")
    process(SUBTUI, "discover", folder, "-o", model, "--model-only", "--force")
    for name, command in {
        "discover, and write the labels": ["discover", folder, "-o", labels, "--force"],
        "apply, and write the labels": ["apply", model, folder, "-o", labels, "--force"],
        "describe": ["describe", folder],
        "discover and profile": ["profile", folder],
    }.items():
        seconds, peak = min(process(SUBTUI, *command) for _ in range(1 + (labels in command)))
        scores = _agreement(truths, pd.read_parquet(labels)) if labels in command else ""
        row(name, spell(seconds), f"{peak:,.0f} MB", times(seconds / reading), scores)


def _agreement(truths, labels):
    found = [labels[name][::100] for name in ("alternative_1", "alternative_2")]
    best = (max(adjusted_rand_score(truth[::100], each) for each in found) for truth in truths)
    return " / ".join(f"{score:.2f}" for score in best)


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
    on_disk()
    growth()

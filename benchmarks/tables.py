"""Generated tables, kept in the temporary folder between runs."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.planted import around

FOLDER = Path(tempfile.gettempdir(), "subtui-benchmarks")
FOLDER.mkdir(exist_ok=True)


def planted(rows, columns, kind="plain", widths=(3, 5)):
    """Clusterings in the first columns, and noise in the rest. Also their labels."""
    rng = np.random.default_rng([rows, columns])
    views = [
        around(rng, rng.integers(3 + i % 2, size=rows), width) for i, width in enumerate(widths)
    ]
    values = np.hstack([*(each for each, _ in views), rng.random((rows, columns - sum(widths)))])
    if kind == "ties":
        values = np.round(values * 12)
    if kind == "holes":
        values[rng.random(values.shape) < 0.25] = np.nan
    return values, [labels for _, labels in views]


def path_of(rows, columns, kind="plain", widths=(3, 5)):
    path = FOLDER / f"{rows}x{columns}-{kind}-{len(widths)}.csv"
    if not path.exists():
        values = planted(rows, columns, kind, widths)[0].round(5)
        lines = {f"c{j}": pa.array(line, from_pandas=True) for j, line in enumerate(values.T)}
        csv.write_csv(pa.table(lines), path)
    return path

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


def sparse_cells(rows, columns, types=8, marks=200, block=2000):
    """An .h5ad file of logged counts, 5% filled, with marks for each type; and the types."""
    import h5py

    rng = np.random.default_rng(0)
    chances = np.tile(rng.gamma(0.4, 0.115, columns), (types, 1)).astype(np.float32)
    for own in chances:
        marked = rng.choice(columns, marks, replace=False)
        own[marked] = 4 * own[marked] + 0.25
    labels, path = rng.integers(types, size=rows), FOLDER / f"cells_{rows}_{columns}.h5ad"
    if path.exists():
        return path, labels
    FOLDER.mkdir(exist_ok=True)
    places, sizes = [], []
    for start in range(0, rows, block):
        own = chances[labels[start : start + block]]
        is_filled = rng.random(own.shape, np.float32) < own
        places.append((np.flatnonzero(is_filled) % columns).astype(np.int32))
        sizes.append(is_filled.sum(axis=1))
    with h5py.File(path, "w") as file:
        file["X/indices"], file["X/indptr"] = np.concatenate(places), np.cumsum(np.r_[0, *sizes])
        file["X/data"] = np.log1p(rng.geometric(0.5, len(file["X/indices"])), dtype=np.float32)
        file["X"].attrs.update({"encoding-type": "csr_matrix", "shape": (rows, columns)})
        for name, size in ("obs", rows), ("var", columns):
            file[f"{name}/_index"] = [f"{name}{i}" for i in range(size)]
            file[name].attrs["_index"] = "_index"
    return path, labels


def parquet_folder(rows, columns, file_rows=1_000_000):
    """Files of doubles with two clusterings, sorted by the first; and the labels of both."""
    from pyarrow import parquet

    folder = FOLDER / f"{rows}x{columns}"
    values, truths = planted(file_rows, columns)
    order = np.argsort(truths[0], kind="stable")
    files = rows // file_rows
    taken = np.split(np.repeat(order, files), files)
    for number, own in enumerate(taken):
        if not (path := folder / f"part-{number}.parquet").exists():
            folder.mkdir(exist_ok=True)
            rng = np.random.default_rng(number)
            lines = (line[own] + 0.01 * rng.standard_normal(file_rows) for line in values.T)
            parquet.write_table(pa.table({f"c{j}": line for j, line in enumerate(lines)}), path)
    return folder, [truth[np.concatenate(taken)] for truth in truths]

"""Small tables for tests, and a pool to work on them."""

import pickle

import numpy as np

from subtui.api.request import Request
from subtui.files.samples import SAMPLES
from subtui.model.column import Column
from subtui.model.table import Table
from subtui.parallel import Pool


def table_of(values, names=None):
    values = np.asarray(values, float)
    names = names or [f"c{j}" for j in range(values.shape[1])]
    columns = (Column(name, line.copy()) for name, line in zip(names, values.T, strict=True))
    return Table("table", tuple(columns))


def sample(name, **options):
    return Request.of(options).start(SAMPLES[name]).table


def blobs(rng, centres, rows, spread=0.04):
    labels = rng.integers(len(centres), size=rows)
    return rng.normal(np.asarray(centres, float)[labels], spread), labels


def write_csv(path, values, names=None):
    values = np.asarray(values, float)
    header = ",".join(names or [f"c{j}" for j in range(values.shape[1])])
    np.savetxt(path, values, "%.9g", ",", header=header, comments="")
    path.write_text(path.read_text().replace("nan", ""))
    return path


class WidePool(Pool):
    """Has work split as for a cluster, and pickles what would be sent there and back."""

    width = 64

    def __init__(self):
        super().__init__(1)
        self.sent = []

    def map(self, task, shared, items):
        self.sent.append(packed := pickle.dumps((task, shared, list(items))))
        task, shared, items = pickle.loads(packed)
        return (pickle.loads(pickle.dumps(task(shared, item))) for item in items)

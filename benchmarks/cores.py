"""What 64 cores should give: an estimate from the times of single tasks on one. And what two do."""

import time
from functools import partial
from unittest.mock import patch

import subtui
from benchmarks.measuring import best_of, heading, row, spell, times
from benchmarks.tables import path_of
from subtui.api.request import Request
from subtui.files.samples import SAMPLES
from subtui.parallel import Pool
from subtui.remote import RemotePool

CORES = 64


class Recorder(Pool):
    """Splits work as for 64 cores, and times each task."""

    width = CORES

    def __init__(self):
        super().__init__(1)
        self.rounds, self.tasks = [], 0

    def map(self, task, shared, items):
        items = list(items)
        self.tasks += len(items)  # even those that were sent ahead and never waited for
        self.rounds.append(seconds := [])
        for item in items:
            began = time.perf_counter()
            result = task(shared, item)
            seconds.append(time.perf_counter() - began)
            yield result


def nothing(shared, item):
    return item


def overhead():
    """Seconds for each task that does nothing, on a local Dask cluster."""
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 60}
    with LocalCluster(n_workers=1, threads_per_worker=4, **local) as cluster:
        pool = RemotePool(cluster.scheduler_address)
        seconds = best_of(lambda: list(pool.map(nothing, None, range(500)))) / 500
        pool.close()
    return seconds


def tables():
    paths = SAMPLES["foods"], path_of(100_000, 30)
    return [Request.of({}).start(path).table for path in paths]


def two_threads():
    heading("Discovery on two threads, measured", "table", "one thread", "two threads", "gain")
    for name, table in zip(("foods", "100k × 30"), tables(), strict=True):
        subtui.discover(table)  # loads the kernels
        one, two = (best_of(partial(subtui.discover, table, threads=n), 5, 15) for n in (1, 2))
        row(name, spell(one), spell(two), times(one / two))


def estimate():
    each = overhead()
    heading(
        f"An estimate for {CORES} cores; Dask takes {spell(each)} for each task",
        "job",
        "one core",
        "serial share",
        "tasks",
        "gain, no overhead",
        "gain, Dask",
    )
    foods, tall = tables()
    subtui.search(foods), subtui.discover(foods), subtui.cluster(foods, "doc")  # loads the kernels
    sweep = "doc:alpha=0.02/0.03/0.04/0.05,beta=0.1/0.15/0.2/0.25,width=1/1.5/2/3"
    for name, job in {
        "search, foods": lambda: subtui.search(foods),
        "search, 100k × 30, all rows": lambda: subtui.search(tall, sample="all"),
        "discover, foods": lambda: subtui.discover(foods),
        "a sweep of 64, foods": lambda: subtui.cluster(foods, sweep),
    }.items():
        with patch.object(Request, "pool", return_value=(pool := Recorder())):
            total = best_of(job, 1)
        rounds = [seconds for seconds in pool.rounds if seconds]
        serial = total - sum(map(sum, rounds))
        ideal = serial + sum(max(*seconds, sum(seconds) / CORES) for seconds in rounds)
        if name.startswith("discover"):  # what it does ahead in vain is no gain
            with patch.object(Request, "pool", return_value=Pool(1)):
                total = min(total, best_of(job, 1))
        gains = (times(total / each) for each in (ideal, ideal + pool.tasks * each))
        row(name, spell(total), f"{serial / total:.1%}", f"{pool.tasks:,}", *gains)


def main():
    estimate()
    two_threads()

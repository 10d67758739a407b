import os
import signal
import socket

import pytest
from distributed import LocalCluster

import subtui
from subtui.files.samples import SAMPLES

DATA = SAMPLES["synthetic"]


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=60,
    ) as made:
        yield made


def timeless(document):
    return [
        {k: v for k, v in each.items() if k != "seconds"}
        for each in document.get("results", [document])
    ]


@pytest.mark.parametrize("call", [["search"], ["discover"], ["cluster", "proclus:k=2/3/4"]])
def test_results_are_those_of_a_local_run(cluster, call):
    function = getattr(subtui, call[0])
    remote = function(DATA, *call[1:], scheduler=cluster.scheduler_address)
    assert timeless(remote.to_dict()) == timeless(function(DATA, *call[1:]).to_dict())


def test_also_when_a_worker_is_killed_midway(cluster):
    victims = [next(iter(cluster.workers.values())).pid]

    def kill(progress):
        if progress.done > 20 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    remote = subtui.search(DATA, scheduler=cluster.scheduler_address, progress=kill)
    assert not victims and timeless(remote.to_dict()) == timeless(subtui.search(DATA).to_dict())


def test_a_scheduler_that_does_not_answer_is_one_line(run):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        status, _, err = run("search", DATA, "--scheduler", f"127.0.0.1:{closed.getsockname()[1]}")
    assert status == 2 and "no Dask scheduler answers" in err

import json
import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from http.client import HTTPConnection
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import dask
import pytest
from distributed import Client, LocalCluster
from distributed.security import Security

import subtui
from subtui.files.samples import SAMPLES
from subtui.remote import RemotePool
from tests.driver import Driver

DATA = SAMPLES["synthetic"]
LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 60}


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as made:
        yield made


@pytest.fixture(scope="module")
def private_cluster():
    """The manual's recipe, up to its work, with a local worker in place of Slurm's."""
    manual = (Path(__file__).parents[1] / "docs/servers.md").read_text()
    recipe = manual[manual.index("import ssl") : manual.index("    cluster.scale")]
    clusters = []

    def start(security, scheduler_options, **_):
        private = {"security": security, "protocol": "tls", "scheduler_kwargs": scheduler_options}
        clusters.append(LocalCluster(n_workers=1, processes=False, **private, **LOCAL))
        return nullcontext()

    routes = "distributed.scheduler.http.routes"  # which the recipe sets for good
    with dask.config.set({routes: dask.config.get(routes)}), pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "dask_jobqueue", SimpleNamespace(SLURMCluster=start))
        exec(recipe + "    pass", {})
    with clusters[0] as made:
        yield made


def squares(scheduler):
    with closing(RemotePool(scheduler)) as pool:
        return list(pool.map(lambda power, base: base**power, 2, range(4)))


def timeless(document):
    return [
        {k: v for k, v in each.items() if k != "seconds"}
        for each in document.get("results", [document])
    ]


@pytest.mark.parametrize("call", [["search"], ["discover"], ["cluster", "proclus:k=2/3/4"]])
def test_results_are_those_of_a_local_run(cluster, call):
    function = getattr(subtui, call[0])
    remote = function(DATA, *call[1:], scheduler=cluster)
    assert timeless(remote.to_dict()) == timeless(function(DATA, *call[1:]).to_dict())


def test_also_when_a_worker_is_killed_midway(cluster):
    victims = [next(iter(cluster.workers.values())).pid]

    def kill(progress):
        if progress.done > 20 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    remote = subtui.search(DATA, scheduler=cluster, progress=kill)
    assert not victims and timeless(remote.to_dict()) == timeless(subtui.search(DATA).to_dict())


def test_a_scheduler_that_does_not_answer_is_one_line(run, monkeypatch):
    monkeypatch.setattr("subtui.remote._CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        status, _, err = run("search", DATA, "--scheduler", f"127.0.0.1:{closed.getsockname()[1]}")
    assert status == 2 and "no Dask scheduler answers" in err


def test_the_users_client_and_cluster_stay_open(cluster):
    with Client(cluster, set_as_default=False) as client:
        assert squares(client) == squares(cluster) == [0, 1, 4, 9]
        assert client.submit(abs, -1).result() == 1
    with pytest.raises(subtui.InputError, match="is closed"):
        squares(client)


def test_jobs_at_once_each_get_their_own_data_and_errors(cluster):
    with closing(RemotePool(cluster)) as pool, ThreadPoolExecutor(4) as jobs:
        results = jobs.map(lambda base: list(pool.map(pow, base, [1, 2])), range(8))
        assert list(results) == [[base, base**2] for base in range(8)]
        with pytest.raises(ZeroDivisionError):
            list(pool.map(divmod, 1, [1, 0]))


def test_an_encrypted_cluster_takes_only_its_own_keys(private_cluster):
    address = private_cluster.scheduler_address
    assert address.startswith("tls://127.0.0.1:") and squares(private_cluster) == [0, 1, 4, 9]
    with pytest.raises(subtui.InputError, match="needs keys") as refusal:
        squares(address)
    assert refusal.traceback[-1].locals["client"].status == "closed"
    stranger = Security.temporary()
    stranger.tls_ca_file = private_cluster.security.tls_ca_file
    with pytest.raises(OSError):
        Client(address, security=stranger, timeout=0.3, set_as_default=False)


@pytest.mark.parametrize("page", ["/status", "/info/main/logs.html", "/json/identity.json"])
def test_its_scheduler_serves_no_page(private_cluster, page):
    port = private_cluster.scheduler.http_server.port
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", page)
        assert connection.getresponse().status == 404


def test_what_is_no_scheduler_is_one_line(tmp_path):
    (empty := tmp_path / "empty.json").touch()
    wrong = {8786: "not a int", empty: "has no address", tmp_path / "none": "no such scheduler"}
    for given, message in wrong.items():
        with pytest.raises(subtui.InputError, match=message):
            subtui.search(DATA, scheduler=given)


_NODE = """
import asyncio, sys
kind, where, blocked = sys.argv[1:]
sys.modules[blocked] = None
from distributed import Scheduler, Worker

async def serve():
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_file": where}
    async with Scheduler(port=0, **local) if kind == "scheduler" else Worker(nthreads=1, **local):
        print("ready", flush=True)
        await asyncio.to_thread(sys.stdin.read)

asyncio.run(serve())
"""


@contextmanager
def node(kind, file, has_subtui=True, folder=None):
    """A scheduler or a worker in a process of its own. Its subtui is the one in `folder`."""
    command = [sys.executable, "-c", _NODE, kind, file, "nothing" if has_subtui else "subtui"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, **pipes) as process:
        assert process.stdout.readline() == b"ready\n"
        yield


@pytest.fixture(scope="module")
def bare_scheduler(tmp_path_factory):
    """The file of a scheduler that has neither subtui nor workers."""
    file = tmp_path_factory.mktemp("dask") / "scheduler.json"
    with node("scheduler", file, has_subtui=False):
        yield file


@pytest.fixture
def told_to_wait(monkeypatch):
    monkeypatch.setattr("subtui.remote._QUIET_SECONDS", 0.05)
    told, handler = Event(), logging.Handler()
    handler.emit = lambda record: "has no workers" in record.getMessage() and told.set()
    monkeypatch.setattr(logging.getLogger(), "handlers", [handler])
    return told


def test_work_waits_for_workers_and_the_scheduler_needs_no_subtui(bare_scheduler, told_to_wait):
    with ThreadPoolExecutor() as jobs:
        job = jobs.submit(squares, json.loads(bare_scheduler.read_text())["address"])
        was_told = told_to_wait.wait(60)
        with node("worker", bare_scheduler):
            assert job.result() == [0, 1, 4, 9] and was_told


def test_the_screen_says_that_it_waits_and_quitting_ends_that(bare_scheduler, told_to_wait):
    driver = Driver(tab="data", scheduler=bare_scheduler)
    pool = driver.desk.session.pool
    with ThreadPoolExecutor() as jobs:
        job = jobs.submit(list, pool.map(pow, 2, [1]))
        assert told_to_wait.wait(60)
        driver.settle()
        message = driver.message
        driver.close()
        assert "has no workers" in message and isinstance(job.exception(), subtui.InputError)


def test_a_worker_without_subtui_is_one_line(bare_scheduler, run):
    with node("worker", bare_scheduler, has_subtui=False):
        status, _, err = run("search", DATA, "--scheduler", bare_scheduler)
    assert status == 2 and err.count("\n") == 1 and "has no subtui" in err


def test_a_worker_with_other_code_is_refused_though_it_joins_later(bare_scheduler, tmp_path):
    copy = shutil.copytree(
        Path(subtui.__file__).parent,
        tmp_path / "subtui",
        ignore=shutil.ignore_patterns("__pycache__", "sample_data"),
    )
    with closing(RemotePool(bare_scheduler)) as pool:
        with node("worker", bare_scheduler, folder=tmp_path):
            assert list(pool.map(pow, 2, [3])) == [8]
        with (copy / "algorithms/doc.py").open("a") as file:
            file.write("ALPHA = 0.2\n")
        with (
            node("worker", bare_scheduler, folder=tmp_path),
            pytest.raises(subtui.InputError, match=r"worker at tcp://\S+ has another subtui"),
        ):
            list(pool.map(pow, 2, [3]))

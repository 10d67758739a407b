import math
import os
import subprocess
import sys

import pytest

from subtui.files.samples import SAMPLES
from subtui.parallel import Pool, cgroup_quota, confine_libraries, permitted_cores


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_the_tightest_ancestor_sets_the_quota(tmp_path):
    assert cgroup_quota(tmp_path) == math.inf
    limits = {"a/cpu.max": "250000 100000\n", "a/b/cpu.max": "max 100000\n"}
    write(tmp_path, {"proc/self/cgroup": "0::/a/b\n"})
    write(tmp_path / "sys/fs/cgroup", limits)
    assert cgroup_quota(tmp_path) == 2.5


def test_the_older_cgroup_layout(tmp_path):
    write(tmp_path, {"proc/self/cgroup": "4:cpu,cpuacct:/job\n"})
    limits = {"cpu.cfs_quota_us": "300000\n", "cpu.cfs_period_us": "100000\n"}
    write(tmp_path / "sys/fs/cgroup/cpu,cpuacct/job", limits)
    assert cgroup_quota(tmp_path) == 3


def test_slurm_limits_the_threads(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert permitted_cores.__wrapped__() == 1


def test_results_come_in_order():
    assert list(Pool(3).map(pow, 2, range(40))) == [2**n for n in range(40)]


@pytest.fixture
def eight_cores(monkeypatch):
    """And an environment that says nothing of threads."""
    kept = {k: v for k, v in os.environ.items() if "THREADS" not in k and "SLURM" not in k}
    monkeypatch.setattr(os, "environ", kept)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr("subtui.parallel.cgroup_quota", lambda: math.inf)


@pytest.mark.parametrize(
    ("omp", "numba", "cores"),
    [("", "", 8), ("1", "", 1), ("4,2", "", 4), ("", "3", 3), ("2", "3", 2), ("0", "x", 8)],
)
def test_the_users_variables_limit_the_threads_and_our_own_do_not(eight_cores, omp, numba, cores):
    os.environ.update(OMP_NUM_THREADS=omp, NUMBA_NUM_THREADS=numba)
    for _ in "library", "program", "its child":
        assert permitted_cores.__wrapped__() == cores
        confine_libraries()


_LATE_LIBRARIES = """
import sys, pyarrow, threadpoolctl, subtui
from subtui.algorithms.baselines import KMeans
from subtui.parallel import Pool, plain_libraries

def limits(*_):
    return {each["num_threads"] for each in threadpoolctl.threadpool_info()}

def model(self, k, seed, make=KMeans.model):
    made = make(self, k, seed)
    seen.update(limits())
    return made

seen, KMeans.model = set(), model
assert "sklearn" not in sys.modules
subtui.cluster(sys.argv[1], "kmeans:k=2", threads=1)
assert seen == {1}, seen
assert pyarrow.cpu_count() == pyarrow.io_thread_count() == 1
assert 4 in limits(), "the caller's own limits are back"
with plain_libraries():
    assert list(Pool(2).map(limits, None, range(4))) == [{1}] * 4
"""


def test_limits_hold_for_libraries_loaded_later_and_in_the_pool(eight_cores):
    command = [sys.executable, "-c", _LATE_LIBRARIES, SAMPLES["glass"]]
    subprocess.run(command, env=os.environ | {"OMP_NUM_THREADS": "4"}, check=True)

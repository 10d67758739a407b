import math

from subtui.parallel import Pool, cgroup_quota, permitted_cores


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

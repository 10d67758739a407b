"""The cache of compiled kernels never ends a run, and never gives old code."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import subtui
from subtui.kernels import jit, store
from subtui.kernels.store import Store, folders_for


@pytest.fixture
def sources(tmp_path):
    (folder := tmp_path / "kernels").mkdir()
    (folder / "lanes.py").write_text("LANES = 16")
    return folder


@pytest.fixture
def folder(tmp_path, sources, monkeypatch):
    kept = Store(sources, [tmp_path / "cache"])
    monkeypatch.setattr(store, "_store", lambda: kept)
    return tmp_path / "cache"


def double(number):
    return 2 * number


def is_hit(number=21):
    compiled = jit.kernel(double)
    assert compiled(number) == 2 * number
    return bool(compiled.stats.cache_hits)


def test_each_signature_is_compiled_once(folder):
    assert [is_hit(), is_hit(), is_hit(0.5), is_hit(0.5)] == [False, True, False, True]
    assert len(list(folder.iterdir())) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:],
        lambda data: store._checksum(b"no pickle") + b"no pickle",
    ],
    ids=["empty", "truncated", "one bit", "unreadable"],
)
def test_a_damaged_file_is_a_miss_and_is_mended(folder, damage):
    is_hit()
    [path] = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [is_hit(), is_hit()] == [False, True]


def test_a_full_disk_is_a_miss_and_leaves_nothing(folder, monkeypatch):
    def fail(path, _):
        path.touch()
        raise OSError(122, "Disk quota exceeded")

    monkeypatch.setattr(Path, "write_bytes", fail)
    assert [is_hit(), is_hit()] == [False, False] and not list(folder.iterdir())


def test_two_kinds_of_cpu_share_a_folder(folder, monkeypatch):
    is_hit()
    with monkeypatch.context() as patch:
        patch.setattr("numba.core.codegen.CPUCodegen.magic_tuple", lambda _: ("x", "other", ""))
        assert [is_hit(), is_hit()] == [False, True]
    assert is_hit()


def test_the_next_folder_takes_what_the_first_cannot(tmp_path, sources):
    folders = [sources / "lanes.py" / "cache", tmp_path / "cache"]
    Store(sources, folders).write("key", b"code")
    assert Store(sources, folders).read("key") == b"code"


def test_other_code_removes_the_old_files_and_the_old_process_adds_none(sources, folder):
    old = Store(sources, [folder])
    old.write("key", b"old")
    (sources / "lanes.py").write_text("LANES = 32")
    new = Store(sources, [folder])
    assert new.read("key") is None
    new.write("key", b"new")
    old.write("other key", b"either")
    assert new.read("key") == b"new" and len(list(folder.iterdir())) == 1


def test_installations_do_not_share_a_folder(tmp_path, monkeypatch):
    for chosen in "", str(tmp_path):
        monkeypatch.setenv("NUMBA_CACHE_DIR", chosen)
        assert not set(folders_for(Path("/a"))) & set(folders_for(Path("/b")))
    assert [each.parent for each in folders_for(Path("/a"))] == [tmp_path]


def test_a_changed_helper_in_another_file_is_compiled_again(tmp_path):
    copy = shutil.copytree(
        Path(subtui.__file__).parent,
        tmp_path / "subtui",
        ignore=shutil.ignore_patterns("__pycache__", "sample_data"),
    )
    (copy / "kernels/outer.py").write_text(
        "from .inner import one\nfrom .jit import kernel\n@kernel\ndef get(): return one()"
    )
    code = "from subtui.kernels.outer import get; print(get(), len(get.stats.cache_hits))"

    def printed(number):
        (copy / "kernels/inner.py").write_text(
            f"from .jit import helper\n@helper\ndef one(): return {number}"
        )
        environment = os.environ | {"NUMBA_CACHE_DIR": ""}
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)

    assert [printed(1), printed(1), printed(22)] == [b"1 0\n", b"1 1\n", b"22 0\n"]

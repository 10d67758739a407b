"""An autosave is offered only when its copy has ended, and replaced only when that is safe."""

import errno
import os
import stat
import subprocess
import threading
import time

import pytest

import subtui
from subtui.files.samples import SAMPLES
from subtui.workspace import presence
from subtui.workspace.autosave import Autosave, offers_for
from subtui.workspace.presence import Presence, is_present


@pytest.fixture(scope="module")
def workspace():
    return subtui.cluster(SAMPLES["glass"], "kmeans:k=2").workspace


@pytest.fixture
def without_locks(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)


def saving(workspace, replaces=None):
    autosave = Autosave(lambda _: None, replaces)
    autosave.keep(workspace)
    autosave.flush()
    return autosave


def test_a_live_autosave_is_not_offered_without_locks(workspace, without_locks):
    autosave = saving(workspace)
    assert not autosave.failure and not offers_for(workspace)
    autosave.close(keep=True)
    assert len(offers_for(workspace)) == 1


def test_a_killed_copy_is_absent_without_locks(tmp_path, without_locks):
    with subprocess.Popen(["true"]) as ended:
        pass
    (lock := tmp_path / "a.lock").write_text(f"{ended.pid} {presence.socket.gethostname()}")
    assert not is_present(lock)


def test_a_copy_on_another_node_is_present_until_it_falls_silent(tmp_path):
    (lock := tmp_path / "a.lock").write_text("1 another-node")
    assert is_present(lock)
    os.utime(lock, (0, time.time() - presence.SILENCE_SECONDS - 1))
    assert not is_present(lock)


def test_a_running_copy_touches_its_file(tmp_path, monkeypatch):
    touched = threading.Event()
    monkeypatch.setattr(presence, "_TOUCH_SECONDS", 0.001)
    monkeypatch.setattr(os, "utime", lambda _: touched.set())
    running = Presence(tmp_path / "a.lock")
    assert touched.wait(60)
    running.end()


@pytest.mark.parametrize(("fault", "is_kept"), [(errno.EIO, True), (errno.EINVAL, False)])
def test_the_older_autosave_goes_once_the_folder_is_synced(workspace, monkeypatch, fault, is_kept):
    saving(workspace).close(keep=True)
    [older] = offers_for(workspace)
    was_there = []

    def sync(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            was_there.append(older.path.exists())
            raise OSError(fault, os.strerror(fault))

    monkeypatch.setattr(os, "fsync", sync)
    autosave = saving(workspace, older.path)
    assert was_there == [True] and older.path.exists() == bool(autosave.failure) == is_kept
    autosave.close(keep=False)

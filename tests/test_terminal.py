"""Nothing is lost when things go wrong around the real process."""

import os
import resource
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

import subtui
from subtui.files.samples import SAMPLES
from subtui.workspace import saved
from subtui.workspace.autosave import state_folder
from tests.tables import write_csv
from tests.terminal import PROGRAM, Terminal

GLASS = [*PROGRAM, SAMPLES["glass"], "--tab", "data"]


def mark(terminal):
    terminal.expect("searched")
    terminal.send("/Mg > 3\rmrich\r")
    terminal.expect("marks:")


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("ending", ["hang-up", "kill", "terminate"])
def test_marks_are_offered_back(ending):
    with Terminal(GLASS) as terminal:
        mark(terminal)
        if ending == "hang-up":
            terminal.hang_up()
            assert terminal.process.wait(20) == 129
        elif ending == "kill":
            wait_for(lambda: list(state_folder().glob("*.subtui")))
        else:
            terminal.process.terminate()
            assert terminal.end() == 143 and terminal.restored
    with Terminal(GLASS) as terminal:
        terminal.expect("R restores")
        terminal.send("R\r")
        terminal.expect("rich")
        terminal.send("q")
        assert terminal.end() == 0 and terminal.restored


def test_a_full_disk_is_a_message_and_leaves_the_old_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subtui.cluster(SAMPLES["glass"], "kmeans:k=2").save("w.subtui")
    before = Path("w.subtui").read_bytes()

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    with Terminal(
        [*PROGRAM, "w.subtui", "--tab", "data"], before=fill_disk, PYTHONDONTWRITEBYTECODE="1"
    ) as terminal:
        terminal.expect("searched")
        terminal.send("/Mg > 3\rmrich\r")
        terminal.expect("autosave failed")
        terminal.send("W\r")
        terminal.expect("was not saved")
        terminal.send("\x03")
        assert terminal.end() == 130 and terminal.restored
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_an_install_that_cannot_be_written_to_and_no_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(
        Path(subtui.__file__).parent, "subtui", ignore=shutil.ignore_patterns("__pycache__")
    )
    Path("subtui/kernels/__pycache__").touch()  # which stops even root from making the folder
    nowhere = dict.fromkeys(["HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"], "/dev/null/none")
    with Terminal(
        [*GLASS, "--cluster", "clique:tau=0.2"], TMPDIR=str(tmp_path), **nowhere
    ) as terminal:
        terminal.expect("autosave failed")
        terminal.send("W\r")
        terminal.expect("saved glass.subtui")
        terminal.send("q")
        assert terminal.end() == 0 and terminal.restored
    assert len(saved.load(Path("glass.subtui")).results[0]) > 100


def test_the_keyboard_works_with_a_table_on_standard_input():
    with (
        SAMPLES["glass"].open() as file,
        Terminal([*PROGRAM, "-", "--tab", "data"], stdin=file) as terminal,
    ):
        mark(terminal)
        terminal.send("vrich\rC")
        terminal.expect("\x1b]52;c;")
        terminal.send("q")
        assert terminal.end() == 0


def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    for extra in [], ["--json"]:
        done = subprocess.run(
            [*PROGRAM, "describe", SAMPLES["glass"], *extra],
            stdout=writing,
            stderr=subprocess.PIPE,
            check=False,
        )
        assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (None, 129)]
)
def test_an_interrupted_run_saves_what_is_finished(tmp_path, number, status):
    path = write_csv(tmp_path / "t.csv", np.random.default_rng(0).random((20_000, 12)))
    specs = ["clique:tau=0.05", "subclu:eps=30,minpts=2", "subclu:eps=40,minpts=2"]
    with Terminal(
        [*PROGRAM, "cluster", path, *specs, "-o", tmp_path / "w.subtui", "--threads", 2]
    ) as terminal:
        terminal.expect("clustering 1/3")
        if number:
            terminal.process.send_signal(number)
            assert terminal.end() == status
        else:
            terminal.hang_up()
            assert terminal.process.wait(20) == status
    work = saved.load(tmp_path / "w.subtui")
    assert work.partial and [each.name for each in work.results] == ["clique:xi=10,tau=0.05"]


def test_the_screen_is_drawn_though_standard_error_goes_to_a_log(tmp_path):
    def log_errors():
        os.dup2(os.open(tmp_path / "log", os.O_WRONLY | os.O_CREAT), 2)

    with Terminal(GLASS, before=log_errors) as terminal:
        terminal.expect("searched")
        terminal.send("q")
        assert terminal.end() == 0 and terminal.restored
    assert not (tmp_path / "log").read_text()


def test_ctrl_z_gives_the_terminal_to_the_shell_and_fg_takes_it_back():
    with Terminal(["bash", "--norc", "-i"], PS1="ready> ", HISTFILE="") as terminal:
        terminal.send(shlex.join(map(str, GLASS)) + "\r")
        terminal.expect("searched")
        terminal.send("\x1a")
        terminal.expect("Stopped")
        assert terminal.output.rfind(b"\x1b[?1049l") > terminal.output.rfind(b"\x1b[?1049h")
        terminal.send("fg\r")
        terminal.expect("searched")
        terminal.send("q")
        terminal.expect("ready> ")

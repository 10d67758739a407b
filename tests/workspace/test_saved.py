import shlex
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import subtui
from subtui.files.samples import SAMPLES
from subtui.workspace import saved
from subtui.workspace.autosave import state_folder
from subtui.workspace.command import command_line
from tests.driver import Driver

reused = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
WORK = (
    "groups i n space m enter w ctrl+x 'd1 space 'd12 enter * "
    "alternatives results a 'clique enter enter v 'y enter"
)
IGNORE_FIRST = "data : 'role enter 'ignored enter"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "a").mkdir()
    shutil.copy(SAMPLES["synthetic"], tmp_path / "a" / "t.csv")
    monkeypatch.chdir(tmp_path / "a")
    return tmp_path / "a"


def screens(driver):
    views = "groups", "ranking", "alternatives", "results", "clusters", "coverage", "data"
    return [driver.press(view).text.splitlines()[:-2] for view in views]


def test_a_workspace_reopens_whole_with_nothing_recomputed_after_a_move(folder, monkeypatch):
    first = Driver(Path("t.csv")).press(f"{WORK} {IGNORE_FIRST} {WORK} d groups 1 W enter")
    monkeypatch.chdir(folder.parent)
    moved = folder.rename(folder.with_name("b"))
    for name in "jobs.discover", "jobs.search", "jobs.cluster":
        monkeypatch.setattr(f"subtui.workspace.{name}", None)
    again = Driver(moved / "t.subtui")
    assert again.desk.current == "alternatives" and len(again.workspace.stages) == 2
    assert again.workspace.stage.pinned == first.workspace.stage.pinned
    for now, before in zip(screens(again), screens(first), strict=True):
        assert "\n".join(now) == "\n".join(before)


def test_a_changed_or_missing_table_is_noticed(folder):
    subtui.discover("t.csv").save("t.subtui")
    text = (folder / "t.csv").read_text()
    (folder / "t.csv").write_text(text.replace("59.42", "59.43"))
    with pytest.raises(subtui.InputError, match="has changed"):
        saved.load(folder / "t.subtui")
    assert len(subtui.apply("t.subtui", "t.csv").labels) == 2
    (folder / "t.csv").unlink()
    with pytest.raises(subtui.InputError, match="put it beside"):
        saved.load(folder / "t.subtui")


@reused
@given(st.integers(0, 999), st.text(min_size=1, max_size=8))
def test_round_trip_of_a_table_that_has_no_file(tmp_path, seed, name):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random((30, 3)) < 0.1, np.nan, rng.normal(size=(30, 3)))
    rows = np.flatnonzero(rng.random(30) < 0.5)
    subtui.evaluate(values, {name: [(rows, [0, 2])]}, seed=seed).save(tmp_path / "w.subtui", True)
    again = saved.load(tmp_path / "w.subtui")
    np.testing.assert_array_equal(np.transpose([c.values for c in again.table.columns]), values)
    (cluster,) = again.results[0].clusters
    assert (again.results[0].name, cluster.columns, again.stage.settings.seed) == (
        name,
        (0, 2),
        seed,
    )
    assert cluster.rows.tolist() == rows.tolist()


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "w.subtui"
    saved.save((driver := Driver()).press(WORK).workspace, path)
    driver.close()
    return path


@settings(reused, max_examples=150)
@given(st.data())
def test_damage_gives_a_clear_error(whole, tmp_path, data):
    with zipfile.ZipFile(whole) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = data.draw(st.sampled_from([*parts, *["workspace.json"] * len(parts)]))
    at = data.draw(st.integers(0, len(parts[name])))
    patch = data.draw(st.sampled_from([b"", b"9", b"x", b'"']))
    parts[name] = parts[name][:at] + patch + parts[name][at + 1 :]
    with zipfile.ZipFile(path := tmp_path / "d.subtui", "w") as archive:
        for each in parts.items():
            archive.writestr(*each)
    try:
        assert saved.load(path).table.size == 750
    except subtui.InputError as error:
        assert "d.subtui" in str(error)


def test_two_copies_keep_their_own_marks_and_both_are_offered_back(folder):
    copies = [
        Driver(Path("t.csv"), tab="data").press(f"v '{name} enter m '{name} enter") for name in "ab"
    ]
    for each in copies:
        each.desk.keeper._autosave.flush()
    assert not Driver(Path("t.csv"), tab="data").desk.keeper.offers
    for each in copies:
        each.press("q")
    assert state_folder().stat().st_mode & 0o77 == 0
    assert [path.stat().st_mode & 0o77 for path in state_folder().glob("*.subtui")] == [0, 0]
    third = Driver(Path("t.csv"), tab="data")
    assert "R restores" in third.text and len(third.desk.keeper.offers) == 2
    assert third.press("R enter").workspace.marks.names == ["b"]
    third.press("W enter q")
    assert len(list(state_folder().glob("*.subtui"))) == 1


def test_the_shown_command_gives_the_same_results(folder):
    driver = Driver(
        Path("t.csv"), where="d1 > 5", seed=3, score="hics", cluster=["proclus"], truth="truth_3d"
    )
    words = shlex.split(
        command_line(
            driver.press(f"{IGNORE_FIRST} results a 'proclus enter enter groups").workspace, "t.csv"
        )
    )
    given = {}
    for name, value in (word[2:].split("=", 1) for word in words[2:]):
        given[name] = (
            [*given.get(name, []), value] if name in ("columns", "exclude", "cluster") else value
        )
    again = Driver(Path(words[1]), **given).press("groups").workspace
    assert again.settings == driver.workspace.settings and again.table.features == tuple(
        range(1, 12)
    )
    assert again.stage.found.subspaces == driver.workspace.stage.found.subspaces
    assert [each.name for each in again.results] == [driver.workspace.results[1].provenance.spec]

"""What the user excluded or filtered out is neither stored nor reported."""

import io
import json
import os
import stat
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import subtui
from subtui.files.samples import SAMPLES
from subtui.workspace import saved


@pytest.fixture
def frame(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame, rng = pd.read_csv(SAMPLES["synthetic"]), np.random.default_rng(0)
    is_secret = np.arange(750) % 10 == 0
    return frame.assign(
        ssn=rng.integers(10**8, 10**9, 750),
        diagnosis=rng.choice(["SECRET flu", "SECRET gout"], 750),
        name=[f"{'SECRET' if secret else 'p'}{i}" for i, secret in enumerate(is_secret)],
        site=np.where(is_secret, "SECRET site", rng.choice(["north", "south"], 750)),
        consent=(~is_secret).astype(int),
    )


def stored(path):
    with zipfile.ZipFile(path) as archive:
        arrays = [np.load(io.BytesIO(archive.read(n))) for n in archive.namelist() if ".npy" in n]
        return archive.read("workspace.json").decode(), [each.ravel() for each in arrays]


OPTIONS = {"exclude": ["ssn", "diagnosis"], "where": "consent = 1", "unlike": "site"}


def test_a_workspace_holds_no_excluded_cell_and_no_filtered_row(frame):
    found = subtui.discover(frame, **OPTIONS)
    found.save("model.subtui")
    text, arrays = stored("model.subtui")
    numbers = np.concatenate(arrays)
    assert "SECRET" not in text and not np.isin(frame["ssn"], numbers).any()
    table = saved.load(Path("model.subtui")).table
    assert all(column.empty[::10].all() for column in table.columns)
    assert np.array_equal(table.cells(0), frame["d1"][frame["consent"] == 1])
    assert subtui.evaluate(frame, "model.subtui").clusterings[0].labels.tolist() == (
        found.labels[:, 0].tolist()
    )


def test_a_report_shows_neither(frame, run):
    frame.loc[10, "d12"] = np.nan
    frame = frame.astype({"d12": object}).fillna({"d12": "SECRET word"})
    frame.to_csv("t.csv", index=False)
    subtui.report("t.csv", "r.html", **OPTIONS)
    out = run("describe", "t.csv", "--json", "--exclude", "ssn")[1]
    for text in Path("r.html").read_text(), out.replace("SECRET word", ""):
        assert "SECRET" not in text and str(frame["ssn"].max())[:6] not in text.replace(",", "")
    assert next(c for c in json.loads(out)["columns"] if c["name"] == "ssn")["max"] is None


def test_a_model_can_be_saved_with_no_rows(frame, run):
    frame.to_csv("t.csv", index=False)
    assert run("discover", "t.csv", "--label", "site", "-o", "m.subtui", "--model-only")[0] == 0
    text, arrays = stored("m.subtui")
    assert "t.csv" not in text and not any(len(each) in (675, 750) for each in arrays)
    applied = subtui.apply("m.subtui", frame).labels["alternative_1"]
    assert applied.tolist() == subtui.discover(frame, label="site").labels[:, 0].tolist()
    assert "no rows" in run("report", "m.subtui", "-o", "r.html")[2]
    assert "--model-only needs" in run("discover", "t.csv", "--model-only")[2]


@pytest.mark.parametrize("mode", [0o664, 0o600, 0o666])
def test_a_replaced_file_keeps_its_mode_and_group(frame, mode):
    (path := Path("labels.csv")).touch()
    path.chmod(mode)
    others = set(os.getgroups()) - {path.stat().st_gid}
    group = 12345 if os.geteuid() == 0 else min(others, default=path.stat().st_gid)
    os.chown(path, -1, group)
    subtui.cluster(frame, "kmeans:k=2").save(path, overwrite=True)
    assert (stat.S_IMODE(path.stat().st_mode), path.stat().st_gid) == (mode, group)
    assert path.stat().st_size


def test_a_group_that_cannot_be_kept_hands_its_rights_to_no_other(frame, monkeypatch):
    if os.geteuid():
        pytest.skip("only root can give a file a group that it is not in")
    (path := Path("labels.csv")).touch()
    path.chmod(0o660)
    os.chown(path, -1, 12345)

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "chown", refuse)
    subtui.cluster(frame, "kmeans:k=2").save(path, overwrite=True)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600

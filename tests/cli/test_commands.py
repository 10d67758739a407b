import json
import os
from pathlib import Path

import pandas as pd
import pytest

from subtui.cli.main import commands
from subtui.files.samples import FOLDER, SAMPLES

DATA = SAMPLES["synthetic"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_cluster_then_evaluate(run):
    document = json.loads(
        run("cluster", DATA, "mineclus", "--json", "-o", "r.json", "--seed", 2)[1]
    )
    assert (document["format"], document["version"], document["seed"]) == (
        "subtui-clustering",
        1,
        2,
    )
    assert document["spec"].startswith("mineclus:") and document["seconds"] > 0
    assert json.loads(Path("r.json").read_text()) == document
    assert run("cluster", DATA, "clique:xi=5/10", "-o", "sweep.json")[0] == 0
    out = run(
        "evaluate",
        DATA,
        "r.json",
        "sweep.json",
        "--json",
        "--truth",
        FOLDER / "synthetic.truth.json",
    )[1]
    first, _, last = json.loads(out)["results"]
    assert first["external"]["e4sc"] > 0.3 and first["against"]["ce"] == "synthetic.truth.json"
    few = json.loads(run("evaluate", DATA, "sweep.json", "--prune", "--json")[1])["results"][1]
    assert few["clusters"] < last["clusters"] == sum(map(len, few["stands_for"]))
    assert few["criteria"]["object_coverage"] == last["criteria"]["object_coverage"]
    assert "fingerprints differ" in run("evaluate", SAMPLES["glass"], "r.json")[2]


def test_apply_labels_new_rows_whatever_the_order_of_their_columns(run):
    found = json.loads(run("discover", DATA, "--json", "-o", "m.subtui")[1])["alternatives"]
    frame = pd.read_csv(DATA)
    for rows in 1, 40:
        frame.iloc[:rows, ::-1].to_csv("new.csv", index=False, sep=";")
        applied = json.loads(run("apply", "m.subtui", "new.csv", "--json")[1])["alternatives"]
        assert [each["labels"] for each in applied] == [each["labels"][:rows] for each in found]
    frame.drop(columns="d2").to_csv("new.csv", index=False)
    status, _, err = run("apply", "m.subtui", "new.csv")
    assert status == 2 and "'d2'" in err
    assert (
        run("report", "m.subtui", "-o", "r.html")[0] == 0
        and "alternative_2" in Path("r.html").read_text()
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cluster", DATA, "cliqeu"], "did you mean 'clique'"),
        (["cluster", DATA, "clique:tua=1"], "did you mean 'tau'"),
        (["cluster", DATA, "proclus:dims=99"], "at most 12"),
        (["discover", DATA, "--unlike", "truth3d"], "did you mean 'truth_3d'"),
        (["discover", DATA, "-o", "x.doc"], "extension"),
        (["discover", DATA, "-o", "no/x.csv"], "folder"),
        (["evaluate", DATA, "none.json"], "no such file"),
        (["apply", DATA, DATA], "not a subtui workspace"),
    ],
)
def test_a_wrong_call_is_one_line(run, arguments, cause):
    status, out, err = run(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err


@pytest.mark.parametrize("name", commands.commands)
def test_help_has_an_example(run, name):
    assert run(name, "--help")[1].count("subtui ") >= 2


def test_completion(run):
    assert "_SUBTUI_COMPLETE" in run("completion", "bash")[1]


def test_the_config_file_sets_defaults(run):
    path = Path(os.environ["XDG_CONFIG_HOME"], "subtui", "config.toml")
    path.parent.mkdir()
    path.write_text(
        'theme = "light"\n[keys]\nquit = "Q"\n[defaults]\nexclude = "d1*"\ngroups = 2\n'
    )
    assert len(json.loads(run("search", DATA, "--json")[1])["groups"]) == 2
    assert json.loads(run("describe", DATA, "--json")[1])["columns"][0]["role"] == "ignored"
    path.write_text("[keys]\nqiut = 'Q'")
    assert "config.toml: unknown action 'qiut'" in run("describe", DATA)[2]

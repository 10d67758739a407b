import json
import subprocess
import sys

import pytest

from subtui.files.samples import SAMPLES


def test_describe(run):
    status, out, _ = run("describe", SAMPLES["glass"], "--json", "--exclude", "B*,fe")
    found = json.loads(out)
    columns = {column["name"]: column for column in found["columns"]}
    assert (status, found["rows"]) == (0, 214)
    assert [columns[name]["role"] for name in ("id", "Na", "Ba", "type")] == [
        "id",
        "feature",
        "ignored",
        "label",
    ]
    assert [columns["id"][key] for key in ("min", "max", "mean")] == [1, 214, 107.5]
    assert columns["type"]["mean"] is None
    assert "asinh for skew" in run("describe", SAMPLES["glass"])[1]


def test_search(run):
    found = json.loads(run("search", SAMPLES["synthetic"], "--json", "--groups", 4)[1])
    scores = [each["score"] for each in found["subspaces"]]
    assert scores == sorted(scores, reverse=True)
    assert ["d1", "d2", "d3"] in [each["columns"] for each in found["subspaces"][:3]]
    assert sum(group["size"] for group in found["groups"]) == len(scores)
    assert [found["subspaces"][g["representative"]]["group"] for g in found["groups"]] == [
        0,
        1,
        2,
        3,
    ]
    assert (found["complete"], set(found["seconds"])) == (True, {"search", "grouping"})
    assert "representative" in run("search", SAMPLES["synthetic"], "--where", "truth_6d = x")[1]


@pytest.mark.parametrize("command", [[], ["describe"], ["search"]])
@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (None, [], "no such file"),
        ("", [], "empty"),
        ("a,b\nx,y\nz,w\n", [], "no numeric column"),
        ("fat,b\n1,2\n3,5\n", ["--label", "fatt"], "did you mean 'fat'"),
        ("fat,b\n1,2\n3,5\n", ["--seed", "x"], "seed"),
        ("fat,b\n1,2\n3,5\n", ["--sed", "1"], "--seed"),
    ],
)
def test_unusable_input_is_one_line_and_status_2(run, tmp_path, command, content, options, cause):
    if content is not None:
        (tmp_path / "t.csv").write_text(content)
    status, out, err = run(*command, tmp_path / "t.csv", *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_without_a_terminal_the_headless_commands_are_named(run):
    status, _, err = run(SAMPLES["glass"])
    assert (status, "describe, search" in err) == (2, True)


def test_standard_input():
    command = [sys.executable, "-m", "subtui", "describe", "-", "--json"]
    out = subprocess.check_output(command, input=SAMPLES["glass"].read_bytes())
    assert json.loads(out)["rows"] == 214


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import subtui.cli.main", "numpy textual rich"),
        ("from subtui.api.exploring import make_app; make_app('x', {})", "numpy plotext pyarrow"),
        ("import subtui.tui.screen, subtui.api.request", "numba scipy sklearn pandas pyarrow"),
        ("import subtui.api.searching", "textual"),
    ],
)
def test_heavy_imports_are_deferred(code, absent):
    out = subprocess.check_output(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    )
    assert not set(out.decode().split()) & set(absent.split())

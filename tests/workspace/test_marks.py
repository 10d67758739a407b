"""Random edits, drills, undos, saves and reopenings, against a plain model of the marks."""

import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from subtui.api.request import Request
from subtui.model.clustering import from_statuses
from subtui.model.column import Role
from subtui.model.errors import InputError
from subtui.model.provenance import Imported
from subtui.parallel import Pool
from subtui.workspace import edits, saved
from subtui.workspace.selection import Mode
from subtui.workspace.session import Session
from subtui.workspace.workbench import Workbench
from tests.tables import write_csv

SIZE = 80


class Model(NamedTuple):
    """`marks` has a name for each marked row, and `drills` the rows of each stage."""

    marks: dict
    selected: frozenset
    drills: tuple


def observed(workspace):
    marks = {row: each.name for each in workspace.marks.clusters for row in each.rows.tolist()}
    assert len(marks) == sum(len(each.rows) for each in workspace.marks.clusters)
    drills = tuple(frozenset(stage.table.rows.tolist()) for stage in workspace.stages)
    return Model(marks, frozenset(workspace.selection.rows.tolist()), drills)


def select(rng, bench, model):
    rows, mode = set(rng.sample(range(SIZE), rng.randrange(1, SIZE))), rng.choice(list(Mode))
    bench.edit(edits.select, np.array(sorted(rows)), mode)
    selected = {Mode.REPLACE: rows, Mode.ADD: model.selected | rows}.get(
        mode, model.selected - rows
    )
    return model._replace(selected=frozenset(selected))


def mark(rng, bench, model):
    bench.edit(edits.mark, name := rng.choice("abcde"))
    return Model(model.marks | dict.fromkeys(model.selected, name), frozenset(), model.drills)


def unmark(rng, bench, model):
    bench.edit(edits.unmark, np.array(rows := rng.sample(range(SIZE), 10)))
    marks = {row: name for row, name in model.marks.items() if row not in rows}
    return Model(marks, frozenset(), model.drills)


def adopt(rng, bench, model):
    labels = np.array([rng.randrange(-1, 2) for _ in range(SIZE)])
    bench.edit(edits.adopt, from_statuses("x", labels, Imported(), bench.workspace.table))
    marks, now = (
        {} if len(model.drills) == 1 else dict(model.marks),
        observed(bench.workspace).marks,
    )
    for label in 0, 1:
        rows = [row for row in model.drills[-1] if labels[row] == label]
        assert len({now[row] for row in rows}) <= 1
        assert not rows or now[rows[0]] not in marks.values()
        marks |= {row: now[row] for row in rows}
    return Model(marks, frozenset(), model.drills)


def drill(rng, bench, model):
    bench.edit(edits.drill, into := rng.random() < 0.5)
    rows = model.drills[-1] & model.selected if into else model.drills[-1] - model.selected
    return Model(model.marks, frozenset(), (*model.drills, rows))


def step_back(rng, bench, model):
    bench.edit(edits.step_back)
    return model._replace(drills=model.drills[:-1])


def set_role(rng, bench, model):
    bench.edit(edits.set_role, rng.randrange(3), rng.choice([Role.FEATURE, Role.IGNORED]))
    return model


@pytest.mark.parametrize("seed", range(12))
def test_nothing_is_lost(seed, tmp_path):
    rng, session = random.Random(seed), Session(Pool(1), print)
    values = np.random.default_rng(seed).normal(size=(SIZE, 3))
    data = write_csv(tmp_path / "t.csv", values) if seed % 2 else values
    bench = Workbench(Request.of({}).start(data), session)
    before, model, undone = [], Model({}, frozenset(), (frozenset(range(SIZE)),)), []
    steps = [select, select, select, mark, mark, unmark, adopt, drill, step_back, set_role]
    for _ in range(150):
        step, workspace = rng.choice([*steps, "undo", "undo", "redo", "reopen"]), bench.workspace
        if step == "reopen":
            saved.save(workspace, path := Path(tmp_path, "w.subtui"))
            bench, before, undone = Workbench(saved.load(path), session), [], []
            assert bench.workspace.marks.provenance == workspace.marks.provenance
        elif step in ("undo", "redo"):
            source, target = (before, undone) if step == "undo" else (undone, before)
            if source:
                getattr(bench, step)()
                target.append(model)
                model = source.pop()
        else:
            try:
                following = step(rng, bench, model)
            except InputError:
                following = model
            if bench.workspace is not workspace:
                before, undone = [*before, model], []
            model = following
        assert observed(bench.workspace) == model

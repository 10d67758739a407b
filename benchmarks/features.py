"""Every feature on tables of several shapes, through the Python functions and the command line."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

import subtui
from benchmarks.measuring import SUBTUI, best_of, heading, process, row, spell
from benchmarks.tables import FOLDER, path_of
from subtui.algorithms import ALGORITHMS
from subtui.api.request import Request
from subtui.discovery.own import SIMILARITIES
from subtui.geometry.methods import METHODS
from subtui.geometry.prepare import Prepared
from subtui.geometry.projection import project
from subtui.model.progress import finish
from subtui.parallel import Pool
from subtui.subspaces.grouping import group_subspaces
from subtui.workspace import saved

SHAPES = {
    "1k × 12": (1000, 12),
    "10k × 30": (10_000, 30),
    "100k × 30": (100_000, 30),
    "ties": (10_000, 30, "ties"),
    "holes": (10_000, 30, "holes"),
    "1k × 300": (1000, 300),
}


def calls(path):
    table = Request.of({}).start(path).table
    searched = subtui.search(table)
    found = subtui.discover(path)
    clustered = subtui.cluster(table, "proclus")
    found.save(work := FOLDER / "work.subtui", True)
    classed = _with_classes(table)
    yield "read", lambda: Request.of({}).start(path).table
    for score in "structure", "surfing", "hics", "enclus", "label":
        data, spec = (classed, "label:column=c0") if score == "label" else (table, score)
        yield f"search, {score}", partial(subtui.search, data, score=spec)
    for name, similarity in SIMILARITIES.items():
        yield (
            f"group, {name}",
            lambda s=similarity: finish(
                group_subspaces(Prepared(table), searched.hierarchy.found, s(), Pool())
            ),
        )
    for name, method in METHODS.items():
        yield f"project, {name}", lambda m=method: project(Prepared(table), (0, 1, 2, 3, 4), m())
    yield "discover", lambda: subtui.discover(table)
    yield "profile", lambda: subtui.profile(found)
    yield "outliers", lambda: subtui.outliers(table)
    yield "apply", lambda: subtui.apply(found, table)
    for name in ALGORITHMS:
        yield f"cluster, {name}", lambda name=name: subtui.cluster(table, name)
    yield "evaluate", lambda: subtui.evaluate(table, clustered, truth=found.labels[:, 0])
    yield "save", lambda: found.save(work, True)
    yield "open", lambda: saved.load(work)
    yield "export labels", lambda: found.save(FOLDER / "labels.csv", True)
    yield "export a figure", lambda: found.save(FOLDER / "figure.png", True)


def _with_classes(table):
    first, *others = table.columns
    return replace(
        table,
        columns=(
            replace(first, store=np.round(3 * first.values / np.nanmax(first.values))),
            *others,
        ),
    )


def functions():
    heading("Python functions", "feature", *SHAPES)
    for _, call in calls(path_of(300, 10)):
        call()
    cells = {}
    for shape in SHAPES.values():
        for name, call in calls(path_of(*shape)):
            cells.setdefault(name, []).append("refused")
            with suppress(subtui.InputError):
                cells[name][-1] = spell(best_of(call, 2, 1))
    for name, line in cells.items():
        row(name, *line)


def commands():
    heading("Commands, as whole processes", "command", *SHAPES)
    result = FOLDER / "result.json"
    for words in (
        ["describe"],
        ["search"],
        ["discover"],
        ["profile"],
        ["outliers"],
        ["cluster", "proclus"],
        ["evaluate", result],
        ["report", "--force", "-o", FOLDER / "report.html"],
    ):
        cells = []
        for shape in SHAPES.values():
            subtui.cluster(path := path_of(*shape), "proclus").save(result, True)
            seconds, peak = process(SUBTUI, words[0], path, *words[1:])
            cells.append(f"{spell(seconds)}, {peak:.0f} MB")
        row(words[0], *cells)


def main():
    functions()
    commands()

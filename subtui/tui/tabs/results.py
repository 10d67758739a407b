"""The Results tab."""

import os
from collections.abc import Sequence
from functools import partial

import numpy as np

from subtui.algorithms import ALGORITHMS, algorithms_of
from subtui.algorithms.base import Algorithm
from subtui.evaluation.criteria import CRITERIA
from subtui.evaluation.external import MEASURES
from subtui.evaluation.matching import correspond
from subtui.evaluation.pruning import Cover
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.provenance import Run
from subtui.model.spec import parse_spec
from subtui.model.text import count, figure
from subtui.tui.canvas import Canvas, Line, fit, width_of
from subtui.tui.dialogs import Form, Picker, Prompt
from subtui.tui.tab import Host, Tab
from subtui.tui.widgets.curve import draw_curve
from subtui.tui.widgets.lister import Lister, Page
from subtui.tui.widgets.result_facts import comparison_lines, criteria_lines
from subtui.views.ink import Colouring
from subtui.views.plots import Bars, Curve, Plot
from subtui.views.sweeps import short_names, sweep_through
from subtui.workspace import edits
from subtui.workspace.scenery import Scenery
from subtui.workspace.studies import Unavailable
from subtui.workspace.study import Study
from subtui.workspace.workbench import Needs, Workbench

_HEADINGS = {
    "clusters": "clusters",
    "object_coverage": "cover",
    "redundancy": "redund",
    "compactness": "compact",
    "e4sc": "e4sc",
    "f1": "f1",
    "dimensionality": "dims",
    "size": "size",
    "ce": "ce",
    "rnia": "rnia",
    "entropy": "entropy",
    "accuracy": "accur",
    "split_up": "split",
    "separability": "separ",
    "dimension_coverage": "dimcov",
    "ari": "ari",
    "nmi": "nmi",
}
_EMPTY = "There is no clustering yet.\nr runs an algorithm or a sweep, and I imports a result."


class ResultsTab(Tab):
    """Every clustering, whoever made it. Cover is the share of rows in a cluster. Redundancy is
    the share of cells that a cluster has in common with the one most like it, and compactness is
    1 less its spread over the table's; both are means over the clusters. With a truth or --label,
    the measures against it follow, for each of which 1 is best. Left and right scroll the figures.

    Below are the diagnoses of the result in focus; for a sweep, the figure that the table is sorted
    by, against the parameter; and after Space on one result, how another's clusters match its."""

    name = "results"
    panes = ("table", "details")

    def __init__(self, bench: Workbench, scenery: Scenery, host: Host) -> None:
        super().__init__(bench, scenery, host)
        self.lister, self.page, self.first = Lister(), Page(), 0
        self.order: str | None = None
        self.compared: Clustering | None = None
        self.pruning: tuple[Cover, int] | None = None

    def hints(self) -> str:
        return (
            "left right enter back" if self.pruning else "run enter prune toggle order import truth"
        )

    def colouring(self) -> Colouring:
        return Colouring.none(0)

    def needs(self) -> Needs:
        result = self.workspace.result
        return Needs(evaluations=[] if result is None else [result, *self._candidates])

    @property
    def _candidates(self) -> list[Clustering]:
        return list(self.workspace.candidates.values())

    def _study(self, result: Clustering) -> Study | Unavailable:
        return self.bench.studies.of(self.workspace, result)

    def _figures(self, result: Clustering) -> dict[str, float | None]:
        """Those that have been computed."""
        figures: dict[str, float | None] = {"clusters": len(result)}
        if isinstance(study := self._study(result), Study):
            figures |= study.quality.overall
        return figures | self.bench.studies.measures(self.workspace, result)

    def _listed(self) -> list[Clustering]:
        results, order = self._candidates, self.order
        if order:
            results.sort(key=lambda each: -(self._figures(each).get(order) or 0))
        self.lister.resize(len(results))
        self.lister.cursor = next(
            (i for i, each in enumerate(results) if each is self.workspace.result), 0
        )
        return results

    @property
    def _result(self) -> Clustering:
        if (result := self.workspace.result) is None:
            raise InputError(_EMPTY.replace("\n", " "))
        return result

    def paint(self, canvas: Canvas) -> None:
        if not (results := self._listed()):
            canvas.notice("Clustering…\nEsc stops." if self.bench.is_adding_results else _EMPTY)
            return
        top, bottom = canvas.above(
            min(len(results) + 3, canvas.height * 9 // 20) if canvas.height >= 14 else canvas.height
        )
        for name, place in self.arrange(canvas, table=top, details=bottom).items():
            if name == "table":
                self._paint_table(place, results)
            else:
                self._paint_details(place)

    def _paint_table(self, canvas: Canvas, results: list[Clustering]) -> None:
        theme, standard, names = canvas.theme, self.workspace.standard, short_names(results)
        keys = [
            key for key in _HEADINGS if key not in MEASURES or standard.truth or standard.classes
        ]
        self.first = min(max(self.first, 0), len(keys) - 1)
        lead = min(max(12, *map(width_of, names)) + 1, canvas.width // 3)
        widths = {
            key: max(6, len(_HEADINGS[key]) + 1) + (key == self.order) for key in keys[self.first :]
        }
        while sum(widths.values()) > canvas.width - lead - 4 and len(widths) > 1:
            widths.popitem()
        more_left = "←" if self.first else ""
        more_right = "" if keys[-1] in widths else "→"
        corner = f"{more_left}{more_right} {self.lister.place}".strip()
        inner = canvas.frame(
            count(len(results), "result"),
            self.pane == "table",
            note=standard.caption,
            corner=corner,
        )

        def line(at: int) -> Line:
            figures, tag = self._figures(results[at]), "●" if results[at] is self.compared else " "
            cells = "".join(
                fit(figure(figures[key]) if key in figures else "…", width, True)
                for key, width in widths.items()
            )
            return [(tag, theme.selected), (fit(names[at], lead), theme.text), (cells, theme.text)]

        header = "".join(
            fit(f"▼{_HEADINGS[key]}" if key == self.order else _HEADINGS[key], width, True)
            for key, width in widths.items()
        )
        self.lister.paint(
            inner,
            len(results),
            line,
            self.pane == "table",
            " " * (lead + 1) + header,
            lambda: self._go_to(results),
        )

    def _go_to(self, results: list[Clustering]) -> None:
        self.bench.look(result=self.workspace.key_of(results[self.lister.cursor]))
        self.pruning = None
        self.page.top = 0

    @staticmethod
    def _coverage(cover: Cover, kept: int) -> tuple[Curve, int]:
        covered = cover.covered * (cover.quality.overall["object_coverage"] or 0)
        title = (
            f"{kept:,} of {len(cover.quality.clustering):,} clusters cover "
            f"{covered[kept - 1]:.1%} of the rows"
        )
        return Curve(title, "clusters kept", np.arange(1, len(covered) + 1), covered), kept - 1

    def _curve(self, roomy: bool = True) -> tuple[Curve, int] | None:
        """Coverage against clusters, or a sweep; and the point in focus."""
        if self.pruning:
            return self._coverage(*self.pruning)
        key = self.order or "clusters"
        parameter, runs = sweep_through(self._result, self.workspace.results)
        if not runs:
            study = self._study(self._result)
            if roomy and isinstance(study, Study) and study.clusters:
                cover = self.scenery.memo.get(Cover.of, study.quality)
                return self._coverage(cover, len(cover.order)) if cover else None
            return None
        xs, ys = np.array([(value, self._figures(each).get(key) or 0) for value, each in runs]).T
        at = next((i for i, (_, each) in enumerate(runs) if each is self._result), 0)
        return Curve(f"{key.replace('_', ' ')} by {parameter}", parameter, xs, ys), at

    def _paint_details(self, canvas: Canvas) -> None:
        result, active = self._result, self.pane == "details"
        other = (
            self.compared
            if self.compared is not result and self.compared in self._candidates
            else None
        )
        if (
            (curve := self._curve(canvas.width >= 130))
            and (self.pruning or other is None)
            and canvas.width >= 50
        ):
            canvas, side = canvas.beside(
                0 if self.pruning and canvas.width < 130 else canvas.width * 11 // 20
            )
            draw_curve(
                side.frame(
                    curve[0].title,
                    bool(self.pruning),
                    note="enter adds this as a result" if self.pruning else "",
                ),
                *curve,
            )
        inner = canvas.frame(
            result.name if other is None else f"{other.name} → {result.name}", active
        ).part(1, 0)
        study = self._study(result)
        theirs = study if other is None else self._study(other)
        if isinstance(study, Unavailable):
            inner.notice(study.reason)
        elif isinstance(theirs, Unavailable):
            inner.notice(theirs.reason)
        elif other is None:
            self.page.paint(inner, criteria_lines(study, inner))
        else:
            rows = theirs.quality.cells.rows, study.quality.cells.rows
            if (links := self.scenery.memo.get(correspond, *rows)) is not None:
                self.page.paint(inner, comparison_lines(theirs, study, links, inner))

    def plots(self) -> Sequence[Plot]:
        if curve := self._curve():
            return [curve[0]]
        results, key = self._listed(), self.order or "object_coverage"
        return [
            Bars(
                key.replace("_", " "),
                short_names(results),
                np.array([self._figures(each).get(key) or 0 for each in results]),
            )
        ]

    def text(self) -> str:
        return self._result.name

    def move(self, across: int, down: int, far: bool = False) -> None:
        if self.pruning:
            cover, kept = self.pruning
            self.pruning = (
                cover,
                min(max(1, kept + (across - down) * (10 if far else 1)), len(cover.order)),
            )
        elif self.pane == "details":
            self.page.move(down, far)
        elif results := self._listed():
            self.first += across * (4 if far else 1)
            self.lister.move(down, far)
            self._go_to(results)

    def back(self) -> bool:
        was = self.pruning is not None or self.compared is not None
        self.pruning = self.compared = None
        return was or super().back()

    def do_run(self) -> None:
        def run(spec: str) -> None:
            self.bench.cluster(algorithms_of([spec]))

        def fill(unit: type[Algorithm]) -> None:
            provenances = (result.provenance for result in reversed(self.workspace.results))
            earlier = (each.spec for each in provenances if isinstance(each, Run))
            start = next((spec for spec in earlier if spec.startswith(f"{unit.name}:")), unit.name)
            self.host.ask(
                Form(
                    parse_spec(start, ALGORITHMS, "algorithm"),
                    run,
                    "A list such as 5/10/20 sweeps.",
                )
            )

        self.host.ask(
            Picker("run", [(name, unit.summary(), unit) for name, unit in ALGORITHMS.items()], fill)
        )

    def do_import(self, as_truth: bool = False) -> None:
        def load(text: str) -> None:
            self.bench.load(os.path.expanduser(text), as_truth)

        about = (
            "A file of subtui, OpenSubspace or R, a folder of ELKI, a CSV of labels, or a column."
        )
        self.host.ask(Prompt("the truth" if as_truth else "import", load, about=about))

    def do_truth(self) -> None:
        self.do_import(as_truth=True)

    def do_order(self) -> None:
        choices: list[tuple[str, str, str | None]] = [
            (key.replace("_", " "), CRITERIA.get(key, ""), key) for key in _HEADINGS
        ]
        self.host.ask(
            Picker(
                "sort by",
                [*choices, ("nothing", "as they were made", None)],
                partial(setattr, self, "order"),
            )
        )

    def do_toggle(self) -> None:
        self.compared = None if self.compared is self._result else self._result
        self.host.say(
            "" if self.compared is None else "move to another result to compare it with this one"
        )

    def do_prune(self) -> None:
        if isinstance(study := self._study(self._result), Unavailable):
            raise InputError(study.reason)
        if not study.clusters:
            raise InputError("it has no cluster")
        cover = Cover.of(study.quality)
        self.pruning = None if self.pruning else (cover, len(cover.order))

    def do_enter(self) -> None:
        if self.pruning:
            self.bench.edit(edits.add_result, self.pruning[0].pruned(self.pruning[1]))
            self.pruning = None
        else:
            self.host.open("clusters")

    def do_adopt(self) -> None:
        self.bench.edit(edits.adopt, self._result)
        self.host.say("marked; u undoes")

    def do_remove(self) -> None:
        result = self._result
        self.host.ask(
            Picker(
                f"remove {result.name}",
                [("remove it", "", result)],
                lambda chosen: self.bench.edit(edits.remove_result, chosen),
            )
        )

"""The Results view."""

import os
from collections import Counter
from collections.abc import Sequence

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal

from subtui.evaluation.criteria import CRITERIA
from subtui.evaluation.external import MEANINGS
from subtui.evaluation.matching import correspond
from subtui.evaluation.pruning import Cover
from subtui.model.clustering import Clustering, from_column
from subtui.model.errors import InputError
from subtui.model.provenance import run_of
from subtui.model.text import count, figure
from subtui.tui.bindings import view_bindings
from subtui.tui.dialogs import Picker
from subtui.tui.facts.result import comparison_lines, verdict_lines
from subtui.tui.lines import Line, Span, cut, width_of
from subtui.tui.pens import BOLD
from subtui.tui.plots.charts import draw_curve
from subtui.tui.view import View
from subtui.tui.widgets.listing import Heading, Listing
from subtui.tui.widgets.page import Page
from subtui.tui.widgets.picture import Picture
from subtui.views.plots import Bars, Curve, Plot
from subtui.views.sweeps import short_names, sweep_through
from subtui.workspace import edits
from subtui.workspace.studies import Unavailable
from subtui.workspace.study import Study
from subtui.workspace.workbench import Needs

_HEADINGS = {
    "clusters": "clusters",
    "seconds": "time",
    "e4sc": "e4sc",
    "f1": "f1",
    "ari": "ari",
    "object_coverage": "covered",
    "redundancy": "redundant",
    "compactness": "compact",
    "separability": "separate",
    "accuracy": "accuracy",
    "entropy": "entropy",
    "ce": "ce",
    "rnia": "rnia",
    "nmi": "nmi",
    "split_up": "split up",
    "dimensionality": "columns",
    "size": "rows",
    "dimension_coverage": "columns used",
}
_MEANINGS = {
    "clusters": "how many it has",
    "seconds": "how long its run took",
    **CRITERIA,
    **MEANINGS,
}
_LOWER_IS_BETTER = "seconds", "redundancy", "split_up"
_NEITHER = "clusters", "dimensionality", "size", "dimension_coverage"


def _spelled(key: str, value: float | None) -> str:
    if key != "seconds" or value is None:
        return figure(value)
    return f"{1000 * value:.0f} ms" if value < 0.995 else f"{value:.1f} s"


def _defined(key: str) -> str:
    if key in _NEITHER:
        return _MEANINGS[key]
    return f"{_MEANINGS[key]}; {'lower is better' if key in _LOWER_IS_BETTER else '1 is best'}"


def _leaders(best: dict[str, list[Clustering]]) -> tuple[list[Clustering], int, int]:
    """The results that win most measures, their wins, and the measures that have a winner.

    If there is a truth, only the measures against it count. Time never does.
    """
    contests = [winners for key, winners in best.items() if winners and key in MEANINGS]
    contests = contests or [won for key, won in best.items() if won and key in CRITERIA]
    wins = Counter(result for winners in contests for result in winners)
    most = max(wins.values(), default=0)
    return [result for result in wins if wins[result] == most], most, len(contests)


class ResultsView(View):
    """Every clustering, whoever made it, by the criteria of SubEval; and against a truth, if there
    is one. The line below the table defines the figure under the cursor. The best value of each
    has a star. The last line is what knowing nothing gives: the better of one cluster of
    everything, and the result under the cursor on shuffled rows.

    Below are its diagnoses; for a sweep, the figure under the cursor against the parameter; and
    after Space on one result, how another's clusters match its."""

    BINDINGS = view_bindings(
        "results", "left right run truth enter order toggle prune import back help"
    )
    panes = ("table", "details")

    def content(self) -> ComposeResult:
        self.table = Listing("table", self._follow, self.action_enter, self._sort_by, fixed=1)
        self.details, self.curve = Page("details"), Picture("curve")
        self.order: str | None = None
        self.compared: Clustering | None = None
        self.pruning: tuple[Cover, int] | None = None
        yield from (self.table, self.caption, Horizontal(self.details, self.curve))

    def hints(self) -> str:
        return (
            "left right enter back" if self.pruning else "run truth enter order toggle prune import"
        )

    def needs(self) -> Needs:
        result = self.workspace.result
        return Needs(evaluations=[] if result is None else [result, *self._listed()])

    def cluster_in_focus(self) -> int | None:
        return None

    @property
    def _keys(self) -> list[str]:
        standard = self.workspace.standard
        return [
            key for key in _HEADINGS if key not in MEANINGS or standard.truth or standard.classes
        ]

    @property
    def _key(self) -> str:
        """The figure under the cursor."""
        return self._keys[min(self.table.column, len(self._keys)) - 1]

    def _study(self, result: Clustering) -> Study | Unavailable:
        return self.bench.studies.of(self.workspace, result)

    def _figures(self, result: Clustering) -> dict[str, float | None]:
        """Those that have been computed."""
        run = run_of(result.provenance)
        evaluation = self.bench.studies.evaluation(self.workspace, result)
        figures = {"clusters": len(result), "seconds": run.seconds if run else None}
        if isinstance(study := self._study(result), Study):
            figures |= study.quality.overall
        return figures | (evaluation.external if evaluation else {})

    def _listed(self) -> list[Clustering]:
        workspace = self.workspace
        results = list(dict.fromkeys([*workspace.candidates.values(), workspace.result]))
        listed = [each for each in results if each is not None]
        if order := self.order:
            sign = 1 if order in _LOWER_IS_BETTER else -1
            listed.sort(key=lambda each: sign * (self._figures(each).get(order) or 0))
        return listed

    def _is_standard(self, result: Clustering) -> bool:
        return result in (self.workspace.standard.truth, self.workspace.standard.classes)

    def _beats_chance(self, result: Clustering, key: str) -> bool:
        evaluation = self.bench.studies.evaluation(self.workspace, result)
        if evaluation is None or key not in evaluation.external:
            return True
        return evaluation.chance(key) != 1 and key not in evaluation.no_better_than_chance

    def _best(self, results: Sequence[Clustering]) -> dict[str, list[Clustering]]:
        """For each figure that has a better end, those that reach it; unless all do.

        A value that chance reaches too is nobody's best.
        """
        rivals = {
            each: self._figures(each)
            for each in results
            if not self._is_standard(each) and len(each)
        }
        best = {}
        for key in (key for key in self._keys if key not in _NEITHER):
            sign = -1 if key in _LOWER_IS_BETTER else 1
            known = {
                each: sign * value
                for each, own in rivals.items()
                if (value := own.get(key)) is not None
            }
            top = max(known.values(), default=0.0)
            winners = [
                each
                for each, value in known.items()
                if _spelled(key, abs(value)) == _spelled(key, abs(top)) and value * top >= 0
            ]
            winners = [each for each in winners if self._beats_chance(each, key)]
            best[key] = winners if len(winners) < len(known) else []
        return best

    @property
    def _result(self) -> Clustering:
        if (result := self.workspace.result) is None:
            raise InputError(self._why_empty().replace("\n", " "))
        return result

    def _why_empty(self) -> str:
        keys = self.desk.key_for
        way_out = f"{keys('run')} runs an algorithm, and {keys('import')} imports a result"
        return f"There is no clustering yet.\n{way_out}."

    def heading(self) -> Line:
        standard = self.workspace.standard
        if standard.truth or standard.classes:
            return [(cut(standard.caption, self.app.size.width - 38), self.pens.dim)]
        return [
            (f"no truth to measure against; {self.desk.key_for('truth')} names one", self.pens.dim)
        ]

    def show(self) -> None:
        if not (results := self._listed()):
            self.notice(
                "Clustering…\nEsc stops." if self.bench.is_adding_results else self._why_empty()
            )
            return
        curve, best = self._curve(self.is_wide), self._best(results)
        is_comparing = self.compared is not self._result and self.compared in results
        has_curve = curve and (self.pruning or not is_comparing)
        self.lay_out(
            [] if has_curve else self.curve,
            self.details if self.pruning and self.pane == "table" else [],
        )
        self._show_table(results, best)
        self._show_details(self.compared if is_comparing else None, best)
        if curve and has_curve:
            with self.curve.drawing() as canvas:
                draw_curve(canvas, *curve)
            self.curve.label(curve[0].title, f"→ {curve[0].across}")

    def _show_table(self, results: list[Clustering], best: dict[str, list[Clustering]]) -> None:
        pens, keys, names = self.pens, self._keys, short_names(results)
        evaluation = self.bench.studies.evaluation(self.workspace, self._result)
        has_chance = any(key in MEANINGS for key in keys)
        figures = [self._figures(each) for each in results]

        def cell(row: int, column: int) -> Span:
            key = keys[column - 1]
            if row == len(results):
                level = evaluation.chance(key) if evaluation and key in MEANINGS else None
                return (
                    "" if level is None else f"{figure(max(level, 0.0))} "
                ) if column else "chance", pens.dim
            if not column:
                tag = "● " if results[row] is self.compared else ""
                is_standard = self._is_standard(results[row])
                return tag + names[row] + (
                    " (truth)" if is_standard else ""
                ), pens.dim if is_standard else pens.text
            text = _spelled(key, figures[row][key]) if key in figures[row] else "…"
            return (
                (f"{text}*", pens.accent | BOLD)
                if results[row] in best.get(key, ())
                else (f"{text} ", pens.text)
            )

        lead = min(self.size.width // 4, max(8, *(width_of(name) + 2 for name in names)))
        headings = [self._heading(key, figures) for key in keys]
        self.set_height(self.table, min(len(results) + has_chance, 18 if self.is_tall else 7) + 3)
        self.table.cursor = results.index(self._result)
        self.table.show([Heading("", max(lead, 1)), *headings], len(results) + has_chance, cell)
        title, (leaders, wins, contests) = count(len(results), "result"), _leaders(best)
        if leaders:
            named = " and ".join(cut(names[results.index(each)], 16) for each in leaders[:2])
            verb = "is best" if len(leaders) == 1 else "tie as best"
            title += f"; {named} {verb} by {wins} of {contests} measures"
        self.table.label(title, f"* best {self.table.place}".strip())
        key = self._key
        self.caption.show([(_HEADINGS[key], pens.text | BOLD), (f": {_defined(key)}", pens.text)])

    def _heading(self, key: str, figures: list[dict[str, float | None]]) -> Heading:
        title = ("▼" if key == self.order else "") + _HEADINGS[key]
        texts = [title, "0.00", *(_spelled(key, each.get(key)) for each in figures)]
        return Heading(f"{title} ", max(map(len, texts)) + len("*"), True)

    def _follow(self) -> None:
        results = self._listed()
        self.bench.look(
            result=self.workspace.key_of(results[min(self.table.cursor, len(results) - 1)]),
            cluster=0,
        )
        self.pruning = None

    @staticmethod
    def _coverage(cover: Cover, kept: int) -> tuple[Curve, int]:
        covered = cover.covered * (cover.quality.overall["object_coverage"] or 0)
        total = len(cover.quality.clustering)
        title = f"{kept:,} of {total:,} clusters cover {covered[kept - 1]:.1%} of the rows"
        return Curve(title, "clusters kept", np.arange(1, len(covered) + 1), covered), kept - 1

    def _curve(self, is_roomy: bool = True) -> tuple[Curve, int] | None:
        """Coverage against clusters, or a sweep; and the point in focus."""
        if self.pruning:
            return self._coverage(*self.pruning)
        parameter, runs = sweep_through(self._result, self.workspace.results)
        if not runs:
            study = self._study(self._result)
            if is_roomy and isinstance(study, Study) and study.clusters:
                cover = self.scenery.memo.get(Cover.of, study.quality)
                return self._coverage(cover, len(cover.order)) if cover else None
            return None
        xs, ys = np.array([(x, self._figures(each).get(self._key) or 0) for x, each in runs]).T
        at = next((i for i, (_, each) in enumerate(runs) if each is self._result), 0)
        return Curve(f"{_HEADINGS[self._key]} by {parameter}", parameter, xs, ys), at

    def _show_details(self, other: Clustering | None, best: dict[str, list[Clustering]]) -> None:
        result, pens, room = self._result, self.pens, self.details.room
        self.details.label(
            cut(result.name if other is None else f"{other.name} → {result.name}", room - 2)
        )
        study = self._study(result)
        theirs = study if other is None else self._study(other)
        lines: list[Line] = []
        if not isinstance(study, Study) or not isinstance(theirs, Study):
            reasons = [each.reason for each in (study, theirs) if isinstance(each, Unavailable)]
            lines = [[(reasons[0], pens.dim)]]
        elif other is None:
            wins = [_HEADINGS[key] for key, winners in best.items() if result in winners]
            evaluation = self.bench.studies.evaluation(self.workspace, result)
            lines = verdict_lines(study, evaluation, wins, pens, room)
        else:
            rows = theirs.quality.cells.rows, study.quality.cells.rows
            if (links := self.scenery.memo.get(correspond, *rows)) is not None:
                lines = comparison_lines(theirs, study, links, pens, room)
        self.details.show(lines)

    def plots(self) -> Sequence[Plot]:
        if self.curve.display and (curve := self._curve()):
            return [curve[0]]
        results = self._listed()
        values = np.array([self._figures(each).get(self._key) or 0 for each in results])
        return [Bars(_HEADINGS[self._key], short_names(results), values)]

    def text(self) -> str:
        return self._result.name

    def move(self, across: int, down: int, far: bool = False) -> None:
        if self.pruning:
            cover, kept = self.pruning
            self.pruning = (
                cover,
                min(max(1, kept + (across - down) * (10 if far else 1)), len(cover.order)),
            )
        elif self._listed():
            super().move(across, down, far)

    def back(self) -> bool:
        was = self.pruning is not None or self.compared is not None
        self.pruning = self.compared = None
        return was or super().back()

    def action_truth(self) -> None:
        def load(text: str) -> None:
            self.bench.load(os.path.expanduser(text), as_truth=True)

        def take(name: str) -> None:
            self.bench.edit(edits.set_truth, from_column(table, table.find(name)))

        table = self.workspace.whole.table
        choices = [(key.name, "a column", key.name) for key in self.scenery.label_keys()]
        self.desk.ask(
            Picker("the truth", choices, take, load, "Choose a column, or type a file's path.")
        )

    def _sort_by(self, column: int) -> None:
        key = self._keys[column - 1] if column else None
        self.order = None if key == self.order else key

    def action_order(self) -> None:
        self._sort_by(self.table.column)

    def action_pick(self) -> None:
        self.compared = None if self.compared is self._result else self._result
        if self.compared is not None:
            self.desk.say("move to another result to compare it with this one")

    def action_prune(self) -> None:
        if isinstance(study := self._study(self._result), Unavailable):
            raise InputError(study.reason)
        if not study.clusters:
            raise InputError("it has no cluster")
        cover, self.pane = Cover.of(study.quality), "table"
        self.pruning = None if self.pruning else (cover, len(cover.order))

    async def action_enter(self) -> None:
        if self.pruning:
            self.bench.edit(edits.add_result, self.pruning[0].pruned(self.pruning[1]))
            self.pruning = None
        else:
            await self.desk.open("clusters")

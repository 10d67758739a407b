"""Everything that is open. Tabs read it and send it commands, always from one thread."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from subtui.algorithms.base import Algorithm
from subtui.discovery.contrast import Contrast, contrast
from subtui.evaluation.evaluate import Standard
from subtui.evaluation.external import measure
from subtui.geometry.methods import Method
from subtui.geometry.prepare import Prepared
from subtui.geometry.projection import Projection
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.progress import finish
from subtui.model.table import Role, Subspace, Table
from subtui.subspaces.grouping import Hierarchy
from subtui.subspaces.scores.base import Score
from subtui.subspaces.similarity import Topology
from subtui.views.ink import Colouring, Ink
from subtui.views.own import own_colouring
from subtui.workspace.exploration import Exploration
from subtui.workspace.results import Results
from subtui.workspace.selection import Selection
from subtui.workspace.session import Session
from subtui.workspace.settings import Settings
from subtui.workspace.snapshot import BY_HAND, Snapshot, Stage
from subtui.workspace.study import Study

NOTHING_FOUND = "Nothing beats chance: no clusters were found, in these views or any other."
MARKS = "marks"
ColourSource = int | Clustering | str | None
"""A column's position, a clustering, MARKS, or None for no colours."""


@dataclass(frozen=True)
class Drill:
    """A step down into some of the rows, and what to return to."""

    description: str
    above: Exploration


class Workspace:
    def __init__(self, start: Snapshot, session: Session, path: Path | None = None) -> None:
        """`path` is the .subtui file that it was opened from."""
        self.path, self.saved_tab = path, str(start.view.get("tab", ""))
        if start.partial:
            session.say("partial: this run was stopped before it had finished")
        self.session, self.memo, self.origin = session, session.memo, start.origin
        self.selection = Selection(start.table.size, start.marks, start.selected)
        self.results = Results(session, start.results, start.truth)
        self.focus: Subspace | None = None
        self.method: Method = start.stage.settings.projection
        label = start.table.chosen_label
        self.colour_by: ColourSource = MARKS if label is None or len(start.marks) else label
        self._colouring = lru_cache(16)(self._make_colouring)
        self._ink = lru_cache(64)(self._make_ink)
        self._standard = lru_cache(1)(Standard.of)
        self.drills: list[Drill] = []
        self.exploration: Exploration = Exploration(start.stages[0], session, self.mark_labels)
        for stage in start.stages[1:]:
            self.drills.append(Drill(stage.description, self.exploration))
            self.exploration = Exploration(stage, session, self.mark_labels)
        self._restore_view(start.view)

    def _restore_view(self, view: Mapping[str, Any]) -> None:
        """What is no longer there is left as it is."""
        columns = {self.table.columns[j].name: j for j in self.table.features}
        self.focus = (
            tuple(sorted(j for name, j in columns.items() if name in (view.get("focus") or ())))
            or None
        )
        found = {each.name: each for each in self.clusterings()}
        self.results.current = found.get(str(view.get("result")))
        sources: dict[str, ColourSource] = {
            f"column {c.name}": j for j, c in enumerate(self.table.columns)
        }
        sources |= {f"clustering {name}": each for name, each in found.items()}
        self.colour_by = (sources | {MARKS: MARKS, "None": None}).get(
            str(view.get("colour", "")), self.colour_by
        )

    def snapshot(self, tab: str = "") -> Snapshot:
        descriptions = ["", *(drill.description for drill in self.drills)]
        explorations = [*(drill.above for drill in self.drills), self.exploration]
        source, current = self.colour_by, self.results.current
        if isinstance(source, int):
            source = f"column {self.table.columns[source].name}"
        view = {
            "tab": tab,
            "focus": self.table.names(self.focus or ()),
            "result": current.name if current is not None else None,
            "colour": f"clustering {source.name}" if isinstance(source, Clustering) else source,
        }
        return Snapshot(
            self.origin,
            tuple(map(Exploration.stage, explorations, descriptions)),
            self.results.made,
            self.results.truth,
            self.selection.marks,
            self.ink().selected_rows,
            view,
        )

    @property
    def version(self) -> tuple[object, ...]:
        """Changes when something worth saving does."""
        now, results = self.exploration, self.results
        return (
            self.selection.marks,
            results.made,
            results.truth,
            now,
            now.found and now.hierarchy,
            now.discovery,
            tuple(now.pinned),
        )

    @property
    def whole(self) -> Prepared:
        """The table before any drill, which is what results are judged on."""
        return (self.drills[0].above if self.drills else self.exploration).prepared

    @property
    def prepared(self) -> Prepared:
        return self.exploration.prepared

    @property
    def table(self) -> Table:
        return self.prepared.table

    @property
    def settings(self) -> Settings:
        return self.exploration.settings

    @property
    def subspace(self) -> Subspace | None:
        """The subspace in focus; with none chosen, the best."""
        if self.focus:
            return self.focus
        hierarchy = self.exploration.need()
        return hierarchy.found.subspaces[0] if hierarchy else None

    @property
    def mark_labels(self) -> Array | None:
        marks = self.selection.marks
        return self._colouring(marks).labels.clip(-1) if len(marks) else None

    def _explore(self, prepared: Prepared, settings: Settings) -> None:
        self.exploration.stop()
        self.memo.clear()
        kept = self.exploration.discovery if prepared is self.prepared else None
        stage = Stage(prepared, settings, discovery=kept if kept and kept.complete else None)
        self.exploration = Exploration(stage, self.session, self.mark_labels)
        if self.focus and not set(self.focus) <= set(prepared.table.features):
            self.focus = None

    def _explore_again(self, prepared: Prepared, settings: Settings) -> None:
        self._explore(prepared, settings)
        self.exploration.run()

    def set_score(self, score: Score) -> None:
        self._explore_again(self.prepared, replace(self.settings, score=score))

    def set_role(self, position: int, role: Role) -> None:
        table = self.table.with_roles([position], role, BY_HAND)
        if self.table.features and not table.features:
            raise InputError("at least one column has to stay a feature")
        self._explore_again(replace(self.prepared, table=table), self.settings)

    def set_preparation(self, position: int, mode: str) -> None:
        modes = {**self.prepared.modes, position: mode}
        self._explore_again(replace(self.prepared, modes=modes), self.settings)

    def drill(self, into: bool) -> None:
        """Search again within the selected rows, or without them."""
        chosen = self.selection.mask[self.table.rows]
        if not chosen.any():
            raise InputError("select some rows first")
        rows = self.table.rows[chosen == into]
        if len(rows) < 10:
            raise InputError(f"that would leave {len(rows)} rows; a search needs 10")
        words = f"{'within' if into else 'without'} {int(chosen.sum()):,}"
        self.drills.append(Drill(words, self.exploration))
        self.selection.clear()
        self.focus = None
        self._explore_again(replace(self.prepared, table=self.table.within(rows)), self.settings)

    def step_back(self) -> None:
        if not self.drills:
            raise InputError("these are all the rows already")
        above, now = self.drills.pop().above, self.prepared
        self.exploration.stop()
        same = (
            now.table.columns is above.prepared.table.columns and now.modes is above.prepared.modes
        )
        if same and above.settings.score == self.settings.score:
            self.exploration = above
        else:
            table = now.table.within(above.prepared.table.rows)
            self._explore_again(replace(now, table=table), self.settings)

    def mark(self, name: str) -> None:
        self.selection.mark(name, self.focus or self.table.features)
        self.colour_by = MARKS

    def cluster(self, subspace: Subspace, algorithm: Algorithm) -> None:
        """Cluster one subspace as it is drawn, and colour the rows by that."""
        self.results.run(
            self.prepared, [algorithm], subspace, lambda found: setattr(self, "colour_by", found)
        )

    def adopt(self, clustering: Clustering) -> None:
        self.selection.adopt(clustering)
        self.colour_by = MARKS

    def select_range(self, position: int, low: float, high: float) -> None:
        values = self.table.columns[position].values[self.table.rows]
        self.selection.select(self.table.rows[(low <= values) & (values <= high)])

    def contrast(self) -> Contrast | None:
        """What sets the selection apart; None until it has been computed."""
        prepared, mask = self.prepared, self.selection.mask
        return self.memo.keyed((prepared, self.selection.state), lambda: contrast(prepared, mask))

    def agreement(self, hierarchy: Hierarchy) -> Array | None:
        """The topological similarity of the subspaces, whatever they are grouped by."""
        if isinstance(hierarchy.measure, Topology):
            return hierarchy.similarity
        work = Topology().matrix(self.prepared, hierarchy.found.subspaces, self.session.pool)
        return self.memo.keyed((Topology, hierarchy.found), lambda: finish(work))

    def clusterings(self) -> list[Clustering]:
        """Those that were run, imported or found."""
        found = self.exploration.discovery.answers if self.exploration.discovery else ()
        return [
            *self.results.made,
            *(each.clustering for each in found),
            *filter(None, [self.results.truth]),
        ]

    def candidates(self) -> list[Clustering]:
        """All that can be judged: also the marks, and the classes of --label."""
        return [*self.clusterings(), *filter(None, [self.selection.marks, self.standard.classes])]

    @property
    def standard(self) -> Standard:
        return self._standard(self.whole.table, self.results.truth)

    @property
    def result(self) -> Clustering | None:
        """The clustering under study: the one chosen, or else the first."""
        listed, current = self.candidates(), self.results.current
        named = (each for each in listed if current is not None and each.name == current.name)
        return current if current in listed else next(named, listed[0] if listed else None)

    def study(self, clustering: Clustering) -> Study | str:
        return self.results.study(self.whole.table, clustering)

    def external(self, clustering: Clustering) -> dict[str, float | None] | None:
        """None until it has been computed, or if there is nothing to measure against."""
        if not ((standard := self.standard).truth or standard.classes):
            return None
        return self.memo.get(
            measure, self.whole.table, clustering, standard.truth, standard.classes
        )

    def verdict(self) -> str:
        """A warning if the views on offer are no better than chance."""
        found, discovery = self.exploration.found, self.exploration.discovery
        if found and not discovery and (not found.beats_chance or not self._shows_clusters()):
            discovery = self.exploration.need_discovery()
        return (
            NOTHING_FOUND
            if discovery
            and discovery.complete
            and not discovery.alternatives
            and not self.settings.unlike
            else ""
        )

    def _shows_clusters(self) -> bool:
        """Unless it is known that none of the first representatives does."""
        found = (
            self.memo.get(own_colouring, self.prepared, each)
            for each in self.exploration.representatives[:4]
        )
        return any(each is None or each.names for each in found)

    def ink_for(self, subspace: Subspace) -> Ink:
        """Until the user colours or marks something, a subspace shows its own clusters."""
        if (
            self.colour_by == MARKS
            and not len(self.selection.marks)
            and not self.exploration.running
        ):
            return self.ink(self.memo.get(own_colouring, self.prepared, subspace))
        return self.ink()

    def projection(self, subspace: Subspace, method: Method | None = None) -> Projection | None:
        """None until it has been computed."""
        return self.memo.get(self.exploration.project, subspace, method or self.settings.projection)

    def score(self, subspace: Subspace) -> float | None:
        """None until it has been computed."""
        hierarchy = self.exploration.hierarchy
        if hierarchy and subspace in hierarchy.found.index:
            return float(hierarchy.found.scores[hierarchy.found.index[subspace]])
        return self.memo.get(self.exploration.score, subspace)

    def colouring_of(self, clustering: Clustering) -> Colouring:
        return self._colouring(clustering)

    @property
    def colouring(self) -> Colouring:
        return self._colouring(self.selection.marks if self.colour_by == MARKS else self.colour_by)

    def ink(self, colouring: Colouring | None = None) -> Ink:
        """The same object for as long as nothing in it changes, so that plots can be cached."""
        return self._ink(colouring or self.colouring, self.selection.state)

    def _make_ink(self, colouring: Colouring, _state: object) -> Ink:
        return Ink(colouring, self.selection.mask if self.selection.count else None)

    def _make_colouring(self, source: ColourSource) -> Colouring:
        if isinstance(source, int):
            return Colouring.of_column(self.table.columns[source])
        if isinstance(source, Clustering) and len(source):
            return Colouring.of(source, len(self.selection.mask))
        return Colouring.none(len(self.selection.mask))

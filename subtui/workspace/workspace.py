"""Everything that is open. Tabs read it and send it commands, always from one thread."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from subtui.discovery.contrast import Contrast, contrast
from subtui.geometry.methods import Method
from subtui.geometry.prepare import Prepared
from subtui.geometry.projection import Projection
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.progress import finish
from subtui.model.table import Role, Subspace, Table
from subtui.parallel import Pool
from subtui.subspaces.grouping import Hierarchy
from subtui.subspaces.scores.base import Score
from subtui.subspaces.similarity import Topology
from subtui.views.ink import Colouring, Ink
from subtui.workspace import exploration
from subtui.workspace.exploration import Exploration
from subtui.workspace.jobs import Jobs, describe_failure
from subtui.workspace.memo import Memo
from subtui.workspace.selection import Selection
from subtui.workspace.settings import Settings

NOTHING_FOUND = "Nothing beats chance: these views are the best of a table with no clusters."
MARKS = "marks"
ColourSource = int | Clustering | str | None
"""A column's position, a clustering, MARKS, or None for no colours."""


class Session:
    """What outlives any one table: the background work and the latest message."""

    def __init__(self, pool: Pool) -> None:
        self.pool, self.message = pool, ""
        self.failures: list[tuple[str, Exception]] = []
        self.jobs = Jobs(self._failed)
        self.memo = Memo(self.jobs, self._failed)

    def say(self, message: str) -> None:
        self.message = message

    def _failed(self, job: str, error: Exception) -> None:
        self.failures.append((job, error))
        self.say(describe_failure(error))

    @property
    def busy(self) -> bool:
        return bool(self.jobs.running) or self.memo.busy

    def wait(self, after: Callable[[], object] = lambda: None) -> None:
        """Until no work is left, including any that `after` starts."""
        while True:
            while self.busy:
                time.sleep(0.002)
                self.jobs.drain()
            after()
            if not self.busy:
                return


@dataclass(frozen=True)
class Drill:
    """A step down into some of the rows, and what to return to."""

    description: str
    above: Exploration


class Workspace:
    def __init__(self, table: Table, settings: Settings, session: Session) -> None:
        self.session, self.memo = session, session.memo
        self.selection = Selection(table.size)
        self.drills: list[Drill] = []
        self.focus: Subspace | None = None
        self.method: Method = settings.projection
        named = (j for j, column in enumerate(table.columns) if column.reason == "--label")
        self.colour_by: ColourSource = next(named, MARKS)
        self._colouring = lru_cache(8)(self._make_colouring)
        self._ink = lru_cache(32)(self._make_ink)
        self._explore(Prepared(table, settings.prepare, settings.seed), settings)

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
        session = self.session
        session.jobs.cancel(exploration.JOB)
        self.memo.clear()
        self.exploration: Exploration = Exploration(
            prepared, settings, session.jobs, session.pool, session.say, self.mark_labels
        )
        if self.focus and not set(self.focus) <= set(prepared.table.features):
            self.focus = None

    def _explore_again(self, prepared: Prepared, settings: Settings) -> None:
        self._explore(prepared, settings)
        self.exploration.run()

    def set_score(self, score: Score) -> None:
        self._explore_again(self.prepared, replace(self.settings, score=score))

    def set_role(self, position: int, role: Role) -> None:
        table = self.table.with_roles([position], role, "chosen by you")
        if not table.features:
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
        self.session.jobs.cancel(exploration.JOB)
        same = (
            now.table.columns is above.prepared.table.columns and now.modes is above.prepared.modes
        )
        if same and above.found and above.settings.score == self.settings.score:
            self.exploration = above
        else:
            table = now.table.within(above.prepared.table.rows)
            self._explore_again(replace(now, table=table), self.settings)

    def mark(self, name: str) -> None:
        self.selection.mark(name, self.focus or self.table.features)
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
        """Those that were found, run or imported."""
        return []

    def verdict(self) -> str:
        """A warning if the views on offer are no better than chance."""
        found = self.exploration.found
        return NOTHING_FOUND if found and not found.beats_chance else ""

    def ink_for(self, subspace: Subspace) -> Ink:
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

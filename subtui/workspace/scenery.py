"""What pictures of the workspace on screen show. The screen and its exports both ask here."""

from functools import lru_cache

import numpy as np

from subtui.explain.contrast import Contrast, contrast
from subtui.geometry.methods import Method
from subtui.geometry.projection import Projection
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.progress import finish
from subtui.model.table import Subspace
from subtui.subspaces.grouping import Hierarchy
from subtui.subspaces.scores.custom import Absent
from subtui.subspaces.similarity import Topology
from subtui.views.ink import Colouring, Ink
from subtui.views.own import own_colouring
from subtui.views.projector import Projector
from subtui.workspace.selection import Selection
from subtui.workspace.state import MARKS, Kind, Workspace
from subtui.workspace.workbench import SEARCHING, Workbench

_GLANCED_AT = 4  # representatives; if none of them shows clusters, discovery is asked


def _ink(colouring: Colouring, selection: Selection) -> Ink:
    return Ink(colouring, selection.mask if selection.count else None)


class Scenery:
    """It changes nothing. A slow value is None until the memo has it.

    Equal things are the same object each time, so that pictures can be cached.
    """

    def __init__(self, bench: Workbench) -> None:
        self._bench, self.memo = bench, bench.session.memo
        self._projector = lru_cache(4)(Projector)
        self._of_clustering = lru_cache(16)(Colouring.of)
        self._of_column = lru_cache(4)(Colouring.of_column)
        self._ink = lru_cache(64)(_ink)
        self._plain = Colouring.none(bench.workspace.table.size)

    @property
    def workspace(self) -> Workspace:
        return self._bench.workspace

    def projection(self, subspace: Subspace, method: Method | None = None) -> Projection | None:
        stage = self.workspace.stage
        projector, chosen = self._projector(stage.prepared), method or stage.settings.projection
        return self.memo.keyed(
            (projector, subspace, chosen),
            lambda: projector.project(subspace, chosen, stage.hierarchy),
        )

    def score(self, subspace: Subspace) -> float | None:
        stage = self.workspace.stage
        if stage.hierarchy and subspace in (found := stage.hierarchy.found).index:
            return float(found.scores[found.index[subspace]])
        if isinstance(stage.settings.score, Absent):
            return np.nan
        return self.memo.get(self._bench.searcher(stage.search_task).score, subspace)

    def contrast(self) -> Contrast | None:
        """What sets the selection apart."""
        prepared, selection = self.workspace.prepared, self.workspace.selection
        return self.memo.keyed((prepared, selection), lambda: contrast(prepared, selection.mask))

    def agreement(self, hierarchy: Hierarchy) -> Array | None:
        """The topological similarity of the subspaces, whatever they are grouped by."""
        if isinstance(hierarchy.measure, Topology):
            return hierarchy.similarity
        prepared, pool = self.workspace.prepared, self._bench.session.pool
        work = Topology().matrix(prepared, hierarchy.found.subspaces, pool)
        return self.memo.keyed((Topology, hierarchy.found), lambda: finish(work))

    def may_be_chance(self) -> bool:
        """Whether the search has ended on views that show no clusters."""
        stage = self.workspace.stage
        if not stage.searched or not stage.found:
            return False
        first = stage.representatives[:_GLANCED_AT]
        colourings = [self.memo.get(own_colouring, stage.prepared, each) for each in first]
        return not stage.found.beats_chance or all(c and not c.names for c in colourings)

    def colouring_of(self, clustering: Clustering) -> Colouring:
        return self._of_clustering(clustering)

    @property
    def colouring(self) -> Colouring:
        """The one that the user chose."""
        workspace, key = self.workspace, self.workspace.view.colour
        if key and key.kind is Kind.COLUMN:
            return self._of_column(workspace.whole.table, workspace.whole.table.find(key.name))
        clustering = workspace.candidates.get(key) if key else None
        return self.colouring_of(clustering) if clustering else self._plain

    def ink(self, colouring: Colouring | None = None) -> Ink:
        return self._ink(colouring or self.colouring, self.workspace.selection)

    def ink_for(self, subspace: Subspace) -> Ink:
        """Until the user colours or marks something, a subspace shows its own clusters."""
        workspace = self.workspace
        is_uncoloured = workspace.view.colour == MARKS and not len(workspace.marks)
        if is_uncoloured and not self._bench.is_running(SEARCHING):
            return self.ink(self.memo.get(own_colouring, workspace.prepared, subspace))
        return self.ink()

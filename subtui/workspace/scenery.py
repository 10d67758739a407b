"""What pictures of the workspace on screen show. The screen and its exports both ask here."""

from functools import lru_cache, partial

import numpy as np

from subtui.explain.contrast import Contrast, contrast
from subtui.explain.explanation import Explanation, explain
from subtui.explain.names import MOST_NAMED, lacks_names, named
from subtui.explain.outliers import Outliers
from subtui.explain.profile import Profile
from subtui.geometry.methods import Method, Pca
from subtui.geometry.projection import Projection, project
from subtui.geometry.scales import Scale
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.column import Role
from subtui.model.errors import InputError
from subtui.model.progress import Work, finish
from subtui.model.table import Subspace
from subtui.subspaces.grouping import Hierarchy
from subtui.subspaces.scores.custom import Absent
from subtui.subspaces.similarity import Topology
from subtui.views.alternatives import clustering_projection
from subtui.views.ink import Colouring, Ink
from subtui.views.own import own_colouring
from subtui.views.projector import Projector
from subtui.workspace import jobs
from subtui.workspace.selection import Selection
from subtui.workspace.state import MARKS, Key, Kind, Workspace
from subtui.workspace.workbench import SEARCHING, Workbench

_GLANCED_AT = 4  # representatives; if none of them shows clusters, discovery is asked
_OVERVIEW_COLUMNS = 12  # more take longer to prepare than the picture is worth


def _ink(colouring: Colouring, selection: Selection) -> Ink:
    return Ink(colouring, selection.mask if selection.count else None)


def _captioned(projection: Projection) -> Projection:
    """Its caption takes a pass over all the rows, which no key should wait for."""
    _ = projection.caption
    return projection


def _outcome[Value](work: Work[Value]) -> Value | InputError:
    try:
        return finish(work)
    except InputError as error:
        return error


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
        self.plain = Colouring.none(bench.workspace.table.size)

    @property
    def workspace(self) -> Workspace:
        return self._bench.workspace

    def projection(
        self,
        subspace: Subspace,
        method: Method | None = None,
        scales: tuple[Scale, Scale] = (Scale.AUTO, Scale.AUTO),
    ) -> Projection | None:
        stage = self.workspace.stage
        projector, chosen = self._projector(stage.prepared), method or stage.settings.projection

        def made() -> Projection:
            if set(scales) == {Scale.AUTO} or len(subspace) > 2:
                return _captioned(projector.project(subspace, chosen, stage.hierarchy))
            return _captioned(project(stage.prepared, subspace, chosen, scales=scales))

        return self.memo.keyed((projector, subspace, chosen, scales), made)

    def picture_of(self, clustering: Clustering) -> Projection | None:
        stage = self.workspace.stage_of(clustering)
        given = stage.prepared, clustering, stage.settings.projection
        return self.memo.keyed(given, lambda: _captioned(clustering_projection(*given)))

    def overview(self) -> Projection | None:
        """All the rows, in a picture that needs no kernel and so is there at once."""
        prepared = self.workspace.prepared
        columns = prepared.table.features[:_OVERVIEW_COLUMNS]
        return self.memo.keyed(
            (prepared, Pca), lambda: _captioned(project(prepared, columns, Pca()))
        )

    def label_keys(self) -> list[Key]:
        """Of the label columns that have few enough classes to be a clustering."""
        table = self.workspace.table
        labels = (table.columns[j] for j in table.having(Role.LABEL))
        return [Key(Kind.COLUMN, c.name) for c in labels if 1 < len(c.categories[1]) <= MOST_NAMED]

    def named(self, clustering: Clustering) -> Clustering:
        """With default names for its clusters, once those are there."""
        if not lacks_names(clustering):
            return clustering
        return (
            self.memo.get(named, self.workspace.prepared_for(clustering), clustering) or clustering
        )

    def explanation(self, clustering: Clustering) -> Explanation | None:
        return self.memo.get(explain, self.workspace.prepared_for(clustering), clustering)

    def profile(
        self, clustering: Clustering, against: int | None = None, within: str | None = None
    ) -> Profile | InputError | None:
        pool = self._bench.session.pool
        work = jobs.profile(self.workspace, pool, clustering, against, within, at_once=True)
        key = Profile, self.workspace.prepared_for(clustering), clustering, against, within
        return self.memo.keyed(key, partial(_outcome, work))

    def outliers(self) -> Outliers | InputError | None:
        work = jobs.outliers(self.workspace, self._bench.session.pool)
        return self.memo.keyed((Outliers, self.workspace.prepared), partial(_outcome, work))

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
        return self._of_clustering(self.named(clustering))

    @property
    def colouring(self) -> Colouring:
        """The one that the user chose. Until anything is marked, that under study stands in."""
        workspace, key = self.workspace, self.workspace.view.colour
        if key == MARKS and not len(workspace.marks) and workspace.result:
            return self.colouring_of(workspace.result)
        if key and key.kind is Kind.COLUMN:
            return self._of_column(workspace.whole.table, workspace.whole.table.find(key.name))
        clustering = workspace.candidates.get(key) if key else None
        return self.colouring_of(clustering) if clustering else self.plain

    def ink(self, colouring: Colouring | None = None) -> Ink:
        return self._ink(colouring or self.colouring, self.workspace.selection)

    def ink_for(self, subspace: Subspace) -> Ink:
        """Until the user colours or marks something, a subspace shows its own clusters."""
        workspace = self.workspace
        if self.shows_own_clusters and not self._bench.is_running(SEARCHING):
            return self.ink(
                self.memo.get(own_colouring, workspace.prepared, subspace) or self.plain
            )
        return self.ink(self.plain if self.shows_own_clusters else None)

    @property
    def shows_own_clusters(self) -> bool:
        return self.workspace.view.colour == MARKS and not len(self.workspace.marks)

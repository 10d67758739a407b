"""A search that outlives one run."""

import threading

from subtui.model.table import Subspace
from subtui.parallel import Pool
from subtui.subspaces.scores.base import Sample
from subtui.subspaces.search import Search
from subtui.workspace.stage import SearchTask


class Searcher:
    """Remembers every score, so that a larger budget pays only for what is new.

    A run holds `running`, since a cancelled one may still be finishing its batch.
    """

    def __init__(self, task: SearchTask, pool: Pool) -> None:
        self.task, self.pool = task, pool
        self.running, self._binding = threading.Lock(), threading.Lock()
        self._search: Search | None = None

    @property
    def search(self) -> Search:
        """Made when it is first needed, which takes a while."""
        prepared, score, size, guide = self.task
        with self._binding:
            if self._search is None:
                marks = guide.labels if guide else None
                sample = Sample.draw(prepared, size or len(prepared.table.rows), marks, self.pool)
                self._search = Search(score.bind(sample), sample)
            return self._search

    def score(self, subspace: Subspace) -> float:
        return self.search.scorer.of(subspace)

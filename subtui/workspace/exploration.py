"""What is found in one prepared table: subspaces, their groups and pictures, and alternatives."""

import threading
import time
from dataclasses import replace
from functools import lru_cache

import numpy as np

from subtui.discovery.alternative import Discovery
from subtui.discovery.discover import discover
from subtui.geometry.methods import Method
from subtui.geometry.projection import Projection, project
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.model.table import Subspace
from subtui.model.text import count
from subtui.subspaces.grouping import Group, Hierarchy, group_subspaces
from subtui.subspaces.search import Found, Search
from subtui.subspaces.similarity import Similarity
from subtui.workspace.session import Session
from subtui.workspace.settings import Settings
from subtui.workspace.snapshot import Stage

JOB, DISCOVERING = "searching", "discovering"
_PREVIEWED = 300
_PREVIEW_INTERVAL = 1.0
_FIRST_PICTURES = 0.2  # seconds for which the search leaves them the cores


class Exploration:
    def __init__(self, stage: Stage, session: Session, marks: Array | None = None) -> None:
        self.prepared, self.settings = stage.prepared, stage.settings
        self.hierarchy: Hierarchy | None = None
        self.found: Found | None = None  # once the search has ended; without the pinned
        self.groups: list[Group] = []
        self.labels: Array = np.zeros(0, np.intp)
        self.pinned: dict[Subspace, float] = dict(stage.pinned)
        self.discovery: Discovery | None = stage.discovery
        self.started, self.discovering = stage.hierarchy is not None, stage.discovery is not None
        self._jobs = session.jobs
        self._pool = session.pool
        self._say = session.say
        self._marks = marks
        self._search: Search | None = None
        self._binding, self._searching = threading.Lock(), threading.Lock()
        self.project = lru_cache(200)(self._project)
        if stage.hierarchy:
            self.show(stage.hierarchy)
            self.found = stage.hierarchy.found if stage.searched else None

    def stage(self, description: str = "") -> Stage:
        return Stage(
            self.prepared,
            self.settings,
            description,
            self.hierarchy,
            self.found is not None,
            dict(self.pinned),
            self.discovery,
        )

    def stop(self) -> None:
        """What was under way starts again when it is next needed."""
        self.started &= not self.running
        self.discovering &= DISCOVERING not in self._jobs.running
        self._jobs.cancel(JOB)
        self._jobs.cancel(DISCOVERING)

    def need_discovery(self) -> Discovery | None:
        """The alternatives so far; starts looking for them if nothing has yet."""
        if not self.discovering:
            self.discover(self.settings.unlike)
        return self.discovery

    def discover(self, unlike: str | None) -> None:
        self.settings = replace(self.settings, unlike=unlike)
        self.discovering = True
        self.discovery = None

        def show(found: object) -> None:
            self.discovery = found if isinstance(found, Discovery) else self.discovery

        work = discover(self.prepared, self._pool, unlike, self.settings.clusters)
        self._jobs.start(DISCOVERING, work, show, show)

    @property
    def running(self) -> bool:
        return JOB in self._jobs.running

    @property
    def failure(self) -> str | None:
        return self._jobs.failed.get(JOB)

    def need(self) -> Hierarchy | None:
        """What has been found so far; starts the search if nothing has yet."""
        if not self.started:
            self.run()
        return self.hierarchy

    def search(self) -> Search:
        with self._binding:
            if self._search is None:
                self._search = self.settings.search(self.prepared, self._pool, self._marks)
            return self._search

    def score(self, subspace: Subspace) -> float:
        return self.search().scorer.of(subspace)

    def run(self) -> None:
        self.started = True
        if not self.prepared.table.features:  # categories have no subspaces
            return
        self._jobs.start(JOB, self._work(dict(self.pinned)), self._finish, self.show)

    def extend(self) -> None:
        """Carry on a stopped search, or double the budget of one that used it up."""
        if self.running:
            raise InputError("the search is still running")
        if self.found and self.found.complete:
            raise InputError("the search is complete: it left out no candidate")
        if self.found:
            self.settings = replace(
                self.settings, budget=2 * self.settings.budget_for(self.prepared)
            )
        self.run()

    def _work(self, pinned: dict[Subspace, float]) -> Work[tuple[Found, Hierarchy]]:
        yield Progress("loading kernels (a first run compiles them)")
        with self._searching:  # a cancelled run may still be finishing its batch
            steps = self.search().run(self.settings.budget_for(self.prepared))
            previewed = -np.inf if self.hierarchy is None else np.inf
            try:
                while True:
                    step = next(steps)
                    yield replace(step, partial=None)
                    if step.partial and previewed == -np.inf:
                        glimpse = step.partial.thinned(_PREVIEWED)
                        similarity = self.settings.similarity
                        yield replace(step, partial=Hierarchy.ungrouped(glimpse, similarity))
                        time.sleep(_FIRST_PICTURES)
                        previewed = time.monotonic() - _PREVIEW_INTERVAL
                    elif step.partial and time.monotonic() - previewed > _PREVIEW_INTERVAL:
                        preview = yield from self._group(step.partial.thinned(_PREVIEWED), pinned)
                        yield replace(step, partial=preview)
                        previewed = time.monotonic()
            except StopIteration as end:
                found = end.value
            finally:
                steps.close()
        return found, (yield from self._group(found, pinned))

    def _group(self, found: Found, pinned: dict[Subspace, float]) -> Work[Hierarchy]:
        listed = found.including(pinned) if pinned else found
        return group_subspaces(self.prepared, listed, self.settings.similarity, self._pool)

    def _finish(self, result: tuple[Found, Hierarchy]) -> None:
        before = self.representatives if self.found else None
        self.found = result[0]
        self.show(result[1])
        if before is not None:
            new = len(set(self.representatives) - set(before))
            change = (
                f"{new} of {len(self.groups)} representatives changed" if new else "same groups"
            )
            self._say(f"{count(self.found.evaluated, 'subspace')} scored: {change}")
        if not set(self.pinned) <= set(result[1].found.index):
            self.regroup()

    def show(self, hierarchy: Hierarchy) -> None:
        self.hierarchy = hierarchy
        level = hierarchy.level(self.settings.groups)
        self.groups, self.labels = hierarchy.cut(level), hierarchy.labels(level)

    @property
    def representatives(self) -> list[Subspace]:
        found = self.hierarchy.found.subspaces if self.hierarchy else ()
        return [found[group.representative] for group in self.groups]

    def group_of(self, subspace: Subspace) -> int | None:
        index = self.hierarchy.found.index.get(subspace) if self.hierarchy else None
        return None if index is None else int(self.labels[index])

    def set_level(self, groups: int) -> None:
        if self.hierarchy:
            self.settings = replace(self.settings, groups=self.hierarchy.level(groups))
            self.show(self.hierarchy)

    def regroup(self, similarity: Similarity | None = None) -> None:
        """Group again without a new search."""
        self.settings = replace(self.settings, similarity=similarity or self.settings.similarity)
        if self.found:
            self._jobs.start(JOB, self._group(self.found, dict(self.pinned)), self.show)

    def toggle_pin(self, subspace: Subspace, score: float) -> None:
        if self.pinned.pop(subspace, None) is None:
            self.pinned[subspace] = score
        self.regroup()

    def _project(self, subspace: Subspace, method: Method) -> Projection:
        model = self.hierarchy.model_for(subspace) if self.hierarchy and len(subspace) > 2 else None
        like = self.project(model, Settings.projection) if model else None
        return project(self.prepared, subspace, method, like)

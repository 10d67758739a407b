"""The workspace that is on screen now, its history, and the jobs that are running for it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any, Concatenate, NamedTuple

from subtui.algorithms.base import Algorithm
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.table import Subspace
from subtui.workspace import jobs
from subtui.workspace.jobs import Job, Update
from subtui.workspace.searcher import Searcher
from subtui.workspace.session import Session
from subtui.workspace.stage import SearchTask
from subtui.workspace.state import Change, Workspace
from subtui.workspace.studies import Studies

SEARCHING, GROUPING, DISCOVERING = "searching", "grouping", "discovering"
CORRECTING = "correcting"
_UNDO_STEPS = 100
_SEARCHERS = 4  # one for each depth that drills usually reach


class Needs(NamedTuple):
    """What a screen shows, and so has to be computed."""

    search: bool = False
    discovery: bool = False
    evaluations: Sequence[Clustering] = ()


class Workbench:
    """Is used from one thread. Only its commands and `provide` start jobs; reading never does."""

    def __init__(self, workspace: Workspace, session: Session) -> None:
        self.workspace, self.session, self.studies = workspace, session, Studies(session)
        self._before: list[Workspace] = []
        self._undone: list[Workspace] = []
        self._searcher = lru_cache(_SEARCHERS)(Searcher)
        self._numbers = count(1)
        # By job, the task that it is running, or that it failed or was stopped at.
        self._begun: dict[str, object] = {}
        if workspace.stage.hierarchy and not workspace.stage.searched:
            self._begun[SEARCHING] = workspace.stage.search_task
        if (discovery := workspace.stage.discovery) and not discovery.complete:
            self._begun[DISCOVERING] = workspace.stage.discovery_task

    def edit[**Arguments](
        self,
        edit: Callable[Concatenate[Workspace, Arguments], Workspace],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> None:
        """One step that can be undone."""
        if (edited := edit(self.workspace, *args, **kwargs)) is not self.workspace:
            self._before = [*self._before[-_UNDO_STEPS:], self.workspace]
            self.workspace, self._undone = edited, []

    def look(self, **changes: Any) -> None:
        """Change fields of the `View`."""
        self.workspace = self.workspace.with_view(**changes)

    def apply(self, change: Change) -> None:
        """Change the history too, so that no undo takes back what a job has computed."""
        self.workspace = change(self.workspace)
        self._before = list(map(change, self._before))
        self._undone = list(map(change, self._undone))

    def undo(self) -> None:
        self._travel(self._before, self._undone, "nothing to undo")

    def redo(self) -> None:
        self._travel(self._undone, self._before, "nothing to redo")

    def _travel(self, source: list[Workspace], target: list[Workspace], otherwise: str) -> None:
        if not source:
            raise InputError(otherwise)
        target.append(self.workspace)
        self.workspace = replace(source.pop(), view=self.workspace.view).with_fitting_view()

    def searcher(self, task: SearchTask) -> Searcher:
        return self._searcher(task, self.session.pool)

    def is_running(self, job: str) -> bool:
        return any(name.startswith(job) for name in self.session.background.running)

    @property
    def is_adding_results(self) -> bool:
        return self.is_running("clustering") or self.is_running("importing")

    def provide(self, needs: Needs) -> None:
        """Start the jobs whose results are needed and lacking, and stop those of other tasks."""
        workspace, stage, pool = self.workspace, self.workspace.stage, self.session.pool
        is_discovered = bool(stage.discovery and stage.discovery.complete)
        if self._is_due(SEARCHING, stage.search_task, needs.search and not stage.searched):
            self._search()
        if self._is_due(GROUPING, stage.grouping_task, stage.searched and stage.needs_grouping):
            self._start(GROUPING, stage.grouping_task, jobs.group(workspace, pool))
        if self._is_due(DISCOVERING, stage.discovery_task, needs.discovery and not is_discovered):
            self._start(
                DISCOVERING, stage.discovery_task, jobs.discover(workspace, pool, previews=True)
            )
        self.studies.provide(workspace, needs.evaluations)

    def _is_due(self, job: str, task: object, is_lacking: bool) -> bool:
        if self._begun.get(job, task) != task:
            self.abandon(job)
        return is_lacking and job not in self._begun

    def abandon(self, job: str) -> None:
        """Stop it, and let it start afresh when it is next needed."""
        self.session.background.cancel(job)
        self._begun.pop(job, None)

    def search_on(self) -> None:
        """Carry on a stopped search, or double the budget of one that used it up."""
        stage = self.workspace.stage
        if self.is_running(SEARCHING):
            raise InputError("the search is still running")
        if stage.searched and stage.found and stage.found.complete:
            raise InputError("the search is complete: it left out no candidate")
        self._search(2 * stage.settings.budget_for(stage.prepared) if stage.searched else None)

    def _search(self, budget: int | None = None) -> None:
        task = self.workspace.stage.search_task
        job = jobs.search(self.workspace, self.searcher(task), budget, previews=True)
        self._start(SEARCHING, task, job)

    def cluster(self, algorithms: Sequence[Algorithm], view: Subspace = ()) -> None:
        job = jobs.cluster(self.workspace, self.session.pool, algorithms, view)
        self._start(f"clustering {next(self._numbers)}", None, job)

    def load(self, given: str, as_truth: bool) -> None:
        job = jobs.load(self.workspace, given, as_truth)
        self._start(f"importing {next(self._numbers)}", None, job)

    def correct(self, job: Job) -> None:
        """Run a correction that takes a while, in place of any that is still running."""
        self._start(CORRECTING, None, job)

    def _start(self, name: str, task: object, job: Job) -> None:
        def arrived(update: Update) -> None:
            if update.change and update.is_edit:
                try:
                    self.edit(update.change)
                except InputError as error:
                    self.session.say(str(error))
            elif update.change:
                self.apply(update.change)
            if update.news:
                self.session.say(update.news)

        self._begun[name] = task
        self.session.background.start(name, job, lambda _: self._begun.pop(name, None), arrived)

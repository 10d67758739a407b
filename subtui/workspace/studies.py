"""The evaluations of the clusterings on screen, made one at a time in the background."""

from collections.abc import Sequence
from typing import NamedTuple

from subtui.evaluation.criteria import Quality
from subtui.evaluation.evaluate import Evaluation, Standard
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.progress import Work
from subtui.model.table import Table
from subtui.workspace import jobs
from subtui.workspace.session import Session
from subtui.workspace.state import Workspace
from subtui.workspace.study import Study

_EVALUATING = "evaluating"


class Unavailable(NamedTuple):
    """What to say in place of a study."""

    reason: str


class Studies:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._studies: dict[tuple[Clustering, Table], Study | Unavailable] = {}
        self._measures: dict[tuple[Clustering, Table, Standard], Evaluation | None] = {}
        self._to_single_out: tuple[Clustering, int] | None = None

    def of(self, workspace: Workspace, clustering: Clustering) -> Study | Unavailable:
        waiting = Unavailable(self._session.background.failed.get(_EVALUATING, "Evaluating…"))
        return self._studies.get((clustering, workspace.whole.table), waiting)

    def evaluation(self, workspace: Workspace, clustering: Clustering) -> Evaluation | None:
        """With its measures against the truth or the classes, once those have been computed."""
        return self._measures.get((clustering, workspace.whole.table, workspace.standard))

    def single_out(self, clustering: Clustering, cluster: int) -> None:
        """Put one cluster in focus, as soon as its clustering has been evaluated."""
        self._to_single_out = clustering, cluster

    def provide(self, workspace: Workspace, wanted: Sequence[Clustering]) -> None:
        """Start on the first of these that has not been evaluated."""
        table, background = workspace.whole.table, self._session.background
        if self._to_single_out:
            clustering, cluster = self._to_single_out
            if isinstance(study := self.of(workspace, clustering), Study):
                study.single_out(cluster)
                self._to_single_out = None
        if _EVALUATING not in background.running and _EVALUATING not in background.failed:
            for clustering in wanted:
                if (clustering, table, workspace.standard) not in self._measures:
                    self._forget_all_but(workspace)
                    self._start(workspace, clustering)
                    return

    def _forget_all_but(self, workspace: Workspace) -> None:
        present = {
            (each, workspace.whole.table)
            for each in (*workspace.candidates.values(), workspace.result)
        }
        self._studies = {key: each for key, each in self._studies.items() if key in present}
        self._measures = {key: each for key, each in self._measures.items() if key[:2] in present}

    def _start(self, workspace: Workspace, clustering: Clustering) -> None:
        key = clustering, workspace.whole.table

        def work() -> Work[Evaluation | Unavailable]:
            try:
                return (yield from jobs.evaluate(workspace, self._session.pool, clustering))
            except (InputError, MemoryError) as error:
                return Unavailable(str(error) or "out of memory")

        def assessed(quality: Quality) -> None:
            if not isinstance(self._studies.get(key), Study):  # else keep its filters and focus
                self._studies[key] = Study(quality)

        def done(outcome: Evaluation | Unavailable) -> None:
            self._measures[(*key, workspace.standard)] = None
            if isinstance(outcome, Evaluation):
                self._measures[(*key, workspace.standard)] = outcome
            elif self._studies.setdefault(key, outcome) is not outcome:
                self._session.say(outcome.reason)

        self._session.background.start(_EVALUATING, work(), done, assessed)

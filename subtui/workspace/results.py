"""The clusterings that were run or imported, and their evaluation."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from subtui.algorithms.base import Algorithm
from subtui.algorithms.running import Outcome, run_all
from subtui.evaluation.criteria import Quality, assess
from subtui.files.results import read_results, read_truth
from subtui.geometry.prepare import Prepared
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.model.table import Subspace, Table
from subtui.model.text import count
from subtui.workspace.session import Session
from subtui.workspace.study import Study

_EVALUATING = "evaluating"


class Results:
    def __init__(
        self, session: Session, made: Iterable[Clustering], truth: Clustering | None
    ) -> None:
        self.made, self.truth = tuple(made), truth
        self.current: Clustering | None = None
        self._session, self._runs = session, 0
        self._wanted: int | None = None
        self._studies: dict[Clustering, tuple[Table, Study | str]] = {}

    @property
    def running(self) -> bool:
        return any(
            name.startswith(("clustering", "importing")) for name in self._session.jobs.running
        )

    def add(self, clustering: Clustering) -> None:
        """Under a name of its own, as the current one."""
        taken = {each.name for each in self.made}
        names = (clustering.name + f" ({n})" * (n > 1) for n in range(1, len(taken) + 2))
        self.current = replace(clustering, name=next(name for name in names if name not in taken))
        self.made = (*self.made, self.current)

    def remove(self, clustering: Clustering) -> None:
        if clustering not in self.made:
            raise InputError("only a result that was run or imported can be removed")
        self.made, self.current = tuple(each for each in self.made if each is not clustering), None

    def examine(self, clustering: Clustering, cluster: int) -> None:
        """Put one cluster in focus, as soon as its clustering has been evaluated."""
        self.current, self._wanted = clustering, cluster

    def _start(self, kind: str, work: Work[object], on_partial: Callable[..., object]) -> None:
        self._runs += 1
        self._session.jobs.start(f"{kind} {self._runs}", work, bool, on_partial)

    def run(
        self,
        prepared: Prepared,
        algorithms: Sequence[Algorithm],
        columns: Subspace = (),
        then: Callable[[Clustering], object] = bool,
    ) -> None:
        """In the background; in all features, or in these columns."""

        def arrived(outcome: Outcome) -> None:
            if isinstance(outcome, InputError):
                self._session.say(str(outcome))
                return
            if columns:
                origin = {**outcome.origin, "columns": prepared.table.names(columns)}
                outcome = replace(
                    outcome,
                    name=f"{outcome.name} in {prepared.table.title(columns)}",
                    origin=origin,
                )
            self.add(outcome)
            self._session.say(f"{count(len(outcome), 'cluster')} by {outcome.name}")
            then(self.made[-1])

        self._start(
            "clustering", run_all(prepared, algorithms, self._session.pool, columns), arrived
        )

    def load(self, table: Table, given: str, as_truth: bool = False) -> None:
        def work() -> Work[None]:
            yield Progress("importing")
            for each in [read_truth(given, table)] if as_truth else read_results(given, table):
                yield Progress("importing", partial=each)

        self._start("importing", work(), partial(setattr, self, "truth") if as_truth else self.add)

    def study(self, table: Table, clustering: Clustering) -> Study | str:
        """Its study; or what to say instead, until it has been evaluated in the background."""
        if (known := self._studies.get(clustering)) and known[0] is table:
            if (
                isinstance(known[1], Study)
                and clustering is self.current
                and self._wanted is not None
            ):
                known[1].single_out(self._wanted)
                self._wanted = None
            return known[1]

        def work() -> Work[Quality | str]:
            try:
                return (yield from assess(table, clustering, self._session.pool))
            except (InputError, MemoryError) as error:
                return str(error) or "out of memory"

        def done(found: Quality | str) -> None:
            others = self._studies.items()
            self._studies = {
                c: each for c, each in others if c in self.made or c.name != clustering.name
            }
            self._studies[clustering] = table, found if isinstance(found, str) else Study(found)

        jobs = self._session.jobs
        if _EVALUATING not in jobs.running and _EVALUATING not in jobs.failed:
            jobs.start(_EVALUATING, work(), done)
        return jobs.failed.get(_EVALUATING, "Evaluating…")

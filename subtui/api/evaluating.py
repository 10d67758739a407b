"""How good clusterings are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from subtui.api.clustering import pruned
from subtui.api.given import clusterings_of, truth_of
from subtui.api.request import Request
from subtui.api.result import Heading, Result, Watcher
from subtui.evaluation.evaluate import Evaluation, Standard
from subtui.evaluation.evaluate import evaluate as evaluating
from subtui.export.summaries import Grid, comparison_grid
from subtui.model.errors import InputError
from subtui.model.progress import finish

if TYPE_CHECKING:
    from pandas import DataFrame

    from subtui.views.plots import Plot


@dataclass(frozen=True, eq=False, repr=False)
class EvaluationResult(Result):
    evaluations: tuple[Evaluation, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"results": [each.to_dict() for each in self.evaluations]}

    def to_frame(self) -> "DataFrame":
        """A row for each result."""
        from pandas import DataFrame

        return DataFrame(
            {
                "name": e.quality.clustering.name,
                "clusters": len(e.quality.clustering),
                **e.quality.overall,
                **e.external,
            }
            for e in self.evaluations
        )

    def summary(self) -> Iterator[str | Grid]:
        for number, each in enumerate(self.evaluations, 1):
            yield Heading(f"{number}. {each.quality.clustering.name}")
            yield from (f"- {d.sentence}" for d in each.diagnoses if len(self.evaluations) <= 4)
        yield from ("", comparison_grid(self.evaluations), self.evaluations[0].standard.caption)

    def plots(self) -> "Sequence[Plot]":
        from subtui.export.pictures import quality_plots

        prepared = self.snapshot.stage.prepared
        return [
            plot for each in self.evaluations[:3] for plot in quality_plots(prepared, each.quality)
        ]


def evaluate(
    data: Any,
    *results: Any,
    truth: Any = None,
    prune: float | None = None,
    progress: Watcher = bool,
    **options: Any,
) -> EvaluationResult:
    """Judge clusterings by SubEval's criteria, and against a truth or `label` if there is one.

    A clustering is a result, a path, a column's name, a label for each row, or a list of
    (rows, columns) pairs. A dict of those names them. `prune` reduces each before it is judged.
    """
    request = Request.of(options)
    with request.working() as pool:
        start = request.start(data)
        table = start.table
        found = [c for each in results for c in clusterings_of(each, start.table)]
        if not found:
            raise InputError("there is no clustering to evaluate")
        if prune:
            found = [pruned(each, table, prune, pool) for each in found]
        standard = Standard.of(table, truth_of(truth, table))
        evaluations = tuple(
            finish(evaluating(table, each, standard, pool), progress) for each in found
        )
    snapshot = replace(start, results=tuple(found), truth=standard.truth, view={"tab": "results"})
    return EvaluationResult(snapshot, evaluations)

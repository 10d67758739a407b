"""How good clusterings are."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from subtui.api.given import with_given
from subtui.api.options import Data, Files, Given, Names, Scheduler, Watcher, public
from subtui.api.request import Request
from subtui.api.result import Heading, Result
from subtui.api.running import carry_out
from subtui.evaluation.evaluate import Evaluation
from subtui.export.summaries import Grid, comparison_grid, comparison_notes
from subtui.files.documents import pruning_of
from subtui.model.errors import InputError
from subtui.model.progress import finish
from subtui.workspace import jobs

if TYPE_CHECKING:
    from pandas import DataFrame

    from subtui.views.plots import Plot


@dataclass(frozen=True, eq=False, repr=False)
class EvaluationResult(Result):
    evaluations: tuple[Evaluation, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"results": list(map(_document, self.evaluations))}

    def to_frame(self) -> DataFrame:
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
            yield from (f"! {warning}" for warning in each.warnings)
            yield from (f"- {d.sentence}" for d in each.diagnoses if len(self.evaluations) <= 4)
        yield from ("", comparison_grid(self.evaluations))
        yield from comparison_notes(self.evaluations)

    def plots(self) -> Sequence[Plot]:
        from subtui.export.pictures import quality_plots

        prepared = self.workspace.whole
        return [
            plot for each in self.evaluations[:3] for plot in quality_plots(prepared, each.quality)
        ]


def _document(evaluation: Evaluation) -> dict[str, Any]:
    quality = evaluation.quality
    return {
        "name": quality.clustering.name,
        "clusters": len(quality.clustering),
        "criteria": quality.overall,
        "by_cluster": {
            name: [None if math.isnan(value) else value for value in values.tolist()]
            for name, values in quality.by_cluster.items()
        },
        "diagnoses": [
            {"kind": each.kind, "text": each.sentence, "clusters": each.clusters.tolist()}
            for each in evaluation.diagnoses
        ],
        "external": evaluation.external,
        "trivial": evaluation.trivial,
        "shuffled": evaluation.shuffled,
        "warnings": evaluation.warnings,
        "against": evaluation.standard.against,
        **pruning_of(quality.clustering.provenance),
    }


@public
def evaluate(
    data: Data,
    *results: Given,
    truth: Given | None = None,
    prune: float | None = None,
    label: Names | None = None,
    id: Names | None = None,
    columns: Names | None = None,
    exclude: Names | None = None,
    where: str | None = None,
    derive: Names | None = None,
    replicates: str | None = None,
    prepare: str = "auto",
    seed: int = 0,
    threads: int | None = None,
    scheduler: Scheduler | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | str | None = None,
    na: Names | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    keep_codes: bool = False,
    transpose: bool = False,
    with_: Files | None = None,
    progress: Watcher | None = None,
) -> EvaluationResult:
    """Judge clusterings by SubEval's criteria, and against a truth or `label` if there is one.

    A clustering is a result, a path, a column's name, a label for each row, or a list of
    (rows, columns) pairs. A dict of those names them. A pandas Series goes by its index.
    """
    request = Request.of(locals())
    with request.working() as pool:
        workspace = with_given(request.start(data, pool), results, truth).with_view(tab="results")
        if not workspace.results:
            raise InputError("there is no clustering to evaluate")
        if prune:
            workspace = carry_out(jobs.prune(workspace, pool, prune), workspace, progress)
        work = (jobs.evaluate(workspace, pool, result) for result in workspace.results)
        return EvaluationResult(workspace, tuple(finish(each, progress) for each in work))

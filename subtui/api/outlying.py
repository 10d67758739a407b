"""The rows that are odd in some small subspace."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from subtui.api.options import Data, Files, Names, Scheduler, Watcher, checked_top, public
from subtui.api.request import Request
from subtui.api.result import Heading, Result
from subtui.explain.outliers import Outlier, Outliers
from subtui.export.profiles import outliers_grid, outliers_verdict
from subtui.export.summaries import Grid
from subtui.model.arrays import Array
from subtui.model.progress import finish
from subtui.workspace import jobs

if TYPE_CHECKING:
    from pandas import DataFrame

    from subtui.views.plots import Plot


@dataclass(frozen=True, eq=False, repr=False)
class OutlierResult(Result):
    """`outliers` has the oddest rows, in that order."""

    found: Outliers
    outliers: Sequence[Outlier]
    suffixes = (".json", ".csv", ".tsv", ".parquet", ".svg", ".png")

    @property
    def scores(self) -> Array:
        """For every row of the file; NaN for one that was left out, or has no number."""
        return self.found.scores

    def to_dict(self) -> dict[str, Any]:
        table = self.table
        outliers = [
            {
                "row": each.row,
                "name": table.row_name(each.row),
                "score": each.score,
                "columns": table.names(each.columns),
                "reason": self.found.why(each),
            }
            for each in self.outliers
        ]
        return {"outliers": outliers, "chance": self.found.bar}

    def to_frame(self) -> DataFrame:
        """A row for each outlier, under its own entry in the index of the frame that was given."""
        from pandas import DataFrame

        frame, index = DataFrame(self.to_dict()["outliers"]), self.table.index
        return frame if index is None else frame.set_axis(index[frame["row"].to_numpy()])

    def summary(self) -> Iterator[str | Grid]:
        yield Heading(outliers_verdict(self.found))
        yield outliers_grid(self.found, self.outliers)

    def plots(self) -> Sequence[Plot]:
        from subtui.export.pictures import outlier_plots

        return outlier_plots(self.workspace.stage, self.outliers)


@public
def outliers(
    data: Data,
    *,
    top: int = 20,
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
) -> OutlierResult:
    """Rank the rows by how odd they are in some few columns, and name those for the `top` ones."""
    request, most = Request.of(locals()), checked_top(top) or 20
    with request.working() as pool:
        workspace = request.start(data, pool)
        found = finish(jobs.outliers(workspace, pool), progress)
        return OutlierResult(workspace, found, found.oddest(most))

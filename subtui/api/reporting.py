"""The HTML report."""

from collections.abc import Sequence
from pathlib import Path

from subtui.algorithms import algorithms_of
from subtui.api.given import with_given
from subtui.api.options import (
    Data,
    File,
    Files,
    Given,
    Names,
    Scheduler,
    Scoring,
    Watcher,
    listed,
    public,
)
from subtui.api.request import Request, is_saved
from subtui.api.running import carry_out
from subtui.export.files import write_report
from subtui.files.writing import check_target
from subtui.model.errors import InputError
from subtui.model.progress import finish
from subtui.workspace import jobs
from subtui.workspace.searcher import Searcher


@public
def report(
    data: Data,
    path: File,
    *,
    overwrite: bool = False,
    cluster: Names = (),
    result: Sequence[Given] = (),
    truth: Given | None = None,
    unlike: str | None = None,
    clusters: int | None = None,
    score: Scoring | None = None,
    budget: int | None = None,
    sample: int | str | None = None,
    groups: int | None = None,
    similarity: str | None = None,
    projection: str | None = None,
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
) -> None:
    """Write one HTML page: of a table's alternatives and groups, or of what a workspace holds.

    A file that is at `path` already is only replaced with `overwrite`.
    """
    request, algorithms = Request.of(locals()), algorithms_of(listed(cluster))
    check_target(path := Path(path), [], overwrite, (".html", ".htm"))
    with request.working() as pool:
        workspace = with_given(request.open(data, pool), listed(result), truth)
        check_target(path, workspace.inputs, overwrite)
        if not is_saved(data) or workspace.carried:
            workspace = carry_out(jobs.discover(workspace, pool), workspace, progress)
            if workspace.table.features:
                job = jobs.search(workspace, Searcher(workspace.stage.search_task, pool))
                workspace = carry_out(job, workspace, progress)
        if algorithms:
            job, failures = jobs.cluster(workspace, pool, algorithms), list[str]()
            workspace = carry_out(job, workspace, progress, failures)
            if failures:
                raise InputError(failures[0])
        finish(write_report(workspace, path, pool), progress)

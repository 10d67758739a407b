"""The HTML report."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from subtui.algorithms.running import run_all
from subtui.api.clustering import algorithms_of
from subtui.api.given import clusterings_of, truth_of
from subtui.api.request import Request, is_saved
from subtui.api.result import Watcher
from subtui.api.searching import searching
from subtui.discovery.discover import discover
from subtui.export.files import write_report
from subtui.files.roles import require_features
from subtui.files.writing import check_target
from subtui.model.errors import InputError
from subtui.model.progress import finish


def report(
    data: Any,
    path: "str | os.PathLike[str]",
    *,
    cluster: Sequence[str] = (),
    result: Sequence[Any] = (),
    truth: Any = None,
    overwrite: bool = False,
    progress: Watcher = bool,
    **options: Any,
) -> None:
    """Write one HTML page: of a table's alternatives and groups, or of what a workspace holds."""
    request, algorithms = Request.of(options), algorithms_of(cluster)
    check_target(path := Path(path), [], overwrite, (".html", ".htm"))
    with request.working() as pool:
        work = request.open(data)
        results = [*work.results, *(c for each in result for c in clusterings_of(each, work.table))]
        work = replace(work, truth=truth_of(truth, work.table) or work.truth)
        check_target(path, replace(work, results=tuple(results)).inputs, overwrite)
        if not is_saved(data):
            prepared, settings = work.stage.prepared, request.settings
            found = finish(discover(prepared, pool, settings.unlike, settings.clusters), progress)
            work = work.with_stage(discovery=found)
            if work.table.features:
                hierarchy = finish(searching(work.stage, pool), progress)
                work = work.with_stage(hierarchy=hierarchy, searched=True)
        if algorithms or results:
            require_features(work.table)
        for outcome in (
            finish(run_all(work.stage.prepared, algorithms, pool), progress) if algorithms else ()
        ):
            if isinstance(outcome, InputError):
                raise outcome
            results.append(outcome)
        finish(write_report(replace(work, results=tuple(results)), path, pool), progress)

"""Each long piece of work, orchestrated once for every front.

A job starts from a workspace and yields `Update`s as its partial results. It gives changes and not
workspaces, because on screen the user goes on editing while it runs.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from subtui.algorithms.base import Algorithm
from subtui.algorithms.running import Outcome, run_all
from subtui.discovery import discover as discovery
from subtui.discovery.result import Discovery
from subtui.discovery.version1 import Version1Labeller
from subtui.evaluation import evaluate as evaluation
from subtui.evaluation.criteria import assess
from subtui.evaluation.pruning import Cover
from subtui.explain import cross as crossing
from subtui.explain import profile as profiling
from subtui.explain.models import Model
from subtui.explain.names import named
from subtui.explain.outliers import Outliers, find_outliers
from subtui.files.results import read_results, the_truth
from subtui.files.roles import require_features
from subtui.files.tables import reading
from subtui.model.clustering import Clustering, from_statuses
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work, converting
from subtui.model.provenance import Imported
from subtui.model.table import Subspace, Table
from subtui.model.text import count, listed
from subtui.parallel import Pool
from subtui.subspaces.grouping import Hierarchy, group_subspaces
from subtui.subspaces.scores.structure import Structure
from subtui.subspaces.search import DEFAULT_SAMPLE, Found
from subtui.workspace import edits, saved
from subtui.workspace.searcher import Searcher
from subtui.workspace.stage import SearchTask, Stage
from subtui.workspace.state import SUFFIX, Change, Workspace

_PREVIEWED = 300  # subspaces; more would take long to group
_PREVIEW_INTERVAL = 1.0  # seconds
_FIRST_PICTURES = 0.2  # seconds for which the search leaves them the cores
_OUTLIER_BUDGET = 1500  # subspaces: all pairs of 50 columns, and some wider ones
_SEARCHED_ROWS = 30  # fewer show no shape that a row could break


class Update(NamedTuple):
    """`news` is worth saying on screen. Without a `change`, it says why a run gave nothing.

    If it `is_edit`, it is the user's own change, and can be undone.
    """

    change: Change | None
    news: str = ""
    is_edit: bool = False


type Job = Work[None]


def require_numbers(workspace: Workspace) -> None:
    """Only discovery can do with text alone."""
    with reading(workspace.table.name):
        require_features(workspace.table)


def _in_stages(
    task: tuple[object, ...], change: Callable[[Stage], Stage], news: str = ""
) -> Update:
    """Change the stages that still have this task."""

    def apply(workspace: Workspace) -> Workspace:
        stages = tuple(
            change(stage)
            if task in (stage.search_task, stage.grouping_task, stage.discovery_task)
            else stage
            for stage in workspace.stages
        )
        return workspace if stages == workspace.stages else replace(workspace, stages=stages)

    return Update(apply, news)


def _setting(task: tuple[object, ...], **values: Any) -> Update:
    return _in_stages(task, lambda stage: replace(stage, **values))


def search(
    workspace: Workspace, searcher: Searcher, budget: int | None = None, previews: bool = False
) -> Job:
    """Find the stage's subspaces and group them, by default with the budget of its settings.

    With `previews`, what has been found so far is grouped now and then, for a screen to show.
    """
    stage = workspace.stage
    require_numbers(workspace)
    yield Progress("loading kernels (a first run compiles them)")
    with searcher.running:
        steps = searcher.search.run(budget or stage.settings.budget_for(stage.prepared))
        if stage.searched:  # what is there already is better than a part of the new
            found = yield from converting(steps, lambda _: None)
        elif previews:
            found = yield from _previewing(steps, stage, searcher.pool)
        else:
            found = yield from converting(steps, partial(_so_far, stage))
    if not stage.searched and not previews:
        yield Progress("grouping", partial=_so_far(stage, found))
    hierarchy = yield from _grouped(stage, found, searcher.pool)

    def finished(now: Stage) -> Stage:
        settings = replace(now.settings, budget=budget or now.settings.budget)
        return replace(now, settings=settings, found=found, searched=True, hierarchy=hierarchy)

    news = _what_changed(stage, finished(stage)) if stage.searched else ""
    yield Progress("grouping", partial=_in_stages(stage.search_task, finished, news))


def _so_far(stage: Stage, found: Found) -> Update:
    return _setting(stage.search_task, found=replace(found.thinned(_PREVIEWED), complete=False))


def _previewing(steps: Work[Found], stage: Stage, pool: Pool) -> Work[Found]:
    shown = None  # when the last preview was
    try:
        while True:
            step = next(steps)
            yield replace(step, partial=None)
            if step.partial is None or (shown and time.monotonic() - shown < _PREVIEW_INTERVAL):
                continue
            found, is_first = step.partial.thinned(_PREVIEWED), shown is None
            if is_first:
                preview = Hierarchy.ungrouped(found, stage.settings.similarity)
            else:
                preview = yield from _grouped(stage, found, pool)
            yield replace(step, partial=_setting(stage.search_task, found=found, hierarchy=preview))
            shown = time.monotonic()
            if is_first:
                time.sleep(_FIRST_PICTURES)
                shown -= _PREVIEW_INTERVAL  # so the next one, which is grouped, comes at once
    except StopIteration as end:
        return end.value
    finally:
        steps.close()


def _what_changed(before: Stage, after: Stage) -> str:
    assert after.found
    new = len(set(after.representatives) - set(before.representatives))
    change = f"{new} of {len(after.groups)} representatives changed" if new else "same groups"
    return f"{count(after.found.evaluated, 'subspace')} scored: {change}"


def _grouped(stage: Stage, found: Found, pool: Pool) -> Work[Hierarchy]:
    listed = found.including(stage.pinned) if stage.pinned else found
    return group_subspaces(stage.prepared, listed, stage.settings.similarity, pool)


def group(workspace: Workspace, pool: Pool) -> Job:
    """Group what was found and pinned, without a new search."""
    stage = workspace.stage
    if stage.found:
        hierarchy = yield from _grouped(stage, stage.found, pool)
        yield Progress("grouping", partial=_setting(stage.grouping_task, hierarchy=hierarchy))


def discover(workspace: Workspace, pool: Pool, previews: bool = False) -> Job:
    """Find the stage's alternatives. Those of a drill say so in their names."""
    task, depth = workspace.stage.discovery_task, len(workspace.stages) - 1
    prefix = f"drill_{depth}_" if depth else ""

    with_names = cache(partial(named, task.prepared))

    def update(found: object) -> Update | None:
        if not isinstance(found, Discovery):
            return None
        for answer in found.answers:
            found = found.replacing(answer, with_names(answer))
        return _setting(task, discovery=found)

    task.prepared.hold_sample(pool)
    work = discovery.discover(task.prepared, pool, task.unlike, task.clusters, prefix, previews)
    found = yield from converting(work, update)
    yield Progress("labelling rows", partial=update(found))


def cluster(
    workspace: Workspace, pool: Pool, algorithms: Sequence[Algorithm], view: Subspace = ()
) -> Job:
    """Add a result for each run. One in the columns of a `view` also colours the rows."""

    def add(clustering: Clustering, now: Workspace) -> Workspace:
        now = edits.add_result(now, clustering)
        return now.with_view(colour=now.view.result) if view else now

    def update(outcome: Outcome) -> Update:
        if isinstance(outcome, InputError):
            return Update(None, str(outcome))
        return Update(partial(add, outcome), f"{count(len(outcome), 'cluster')} by {outcome.name}")

    if not all(algorithm.takes_categories for algorithm in algorithms):
        require_numbers(workspace)
    yield from converting(run_all(workspace.prepared, algorithms, pool, view), update)


def prune(workspace: Workspace, pool: Pool, share: float) -> Job:
    """Reduce each result to a few clusters that keep this share of its coverage."""
    if not 0 < share <= 1:
        raise InputError(
            f"prune takes the share of the coverage to keep, above 0 and up to 1, not {share:g}"
        )
    pruned = {}
    for result in filter(len, workspace.results):
        cover = Cover.of((yield from assess(workspace.whole.table, result, pool)))
        pruned[result] = cover.pruned(cover.needed(share))

    def change(now: Workspace) -> Workspace:
        return replace(now, results=tuple(pruned.get(result, result) for result in now.results))

    yield Progress("pruning", partial=Update(change))


def apply(workspace: Workspace, pool: Pool, models: Sequence[Model], allow_shift: bool) -> Job:
    """Add a result for each model. If a column has plainly shifted, stop, or else say so.

    The models of version 1 know of no shift, and are not held up by the others.
    """
    scopes = {model: model.scope(workspace.table, pool) for model in models}
    shifted = {model: found for model in models if (found := model.shifts(scopes[model]))}
    if shifted:
        shifts = {each.column: str(each) for found in shifted.values() for each in found}
        cause = f"a column has shifted or changed: {listed(list(shifts.values()), 3)}"
        if not allow_shift:
            if not any(isinstance(model.labeller, Version1Labeller) for model in models):
                raise InputError(f"{cause}; --allow-shift labels the rows all the same")
            scopes = {model: table for model, table in scopes.items() if model not in shifted}
            cause += f"; so {listed([model.name for model in shifted], 3)} gave no labels"
        yield Progress("labelling rows", partial=Update(None, cause))
    for done, (model, table) in enumerate(scopes.items(), 1):
        statuses, provenance = model.statuses(table, pool), Imported(numbered=model.numbered)
        labelled = from_statuses(
            model.name, statuses, provenance, table, (), model.names, model.labeller
        )
        yield Progress("labelling rows", done, len(models), Update(adding([labelled], False)))


def profile(
    workspace: Workspace,
    pool: Pool,
    clustering: Clustering,
    against: str | int | None = None,
    within: str | None = None,
    at_once: bool = False,
) -> Work[profiling.Profile]:
    """Like an evaluation, this follows from the workspace and is not a part of it."""
    prepared = workspace.prepared_for(clustering)
    return profiling.profile(prepared, clustering, pool, against, within, at_once)


def cross(workspace: Workspace, first: Clustering, second: Clustering) -> crossing.Cross:
    return crossing.cross(*(named(workspace.prepared_for(each), each) for each in (first, second)))


def outliers(workspace: Workspace, pool: Pool) -> Work[Outliers]:
    """Among the stage's rows. A search of its own supplies the subspaces, whatever the score."""
    require_numbers(workspace)
    prepared = workspace.prepared
    subspaces: Sequence[Subspace] = ()
    has_pairs = 1 < len(prepared.table.features) < _OUTLIER_BUDGET / 2
    if has_pairs and len(prepared.independent) >= _SEARCHED_ROWS:
        searcher = Searcher(SearchTask(prepared, Structure(), DEFAULT_SAMPLE, None), pool)
        steps = searcher.search.run(_OUTLIER_BUDGET)
        subspaces = (yield from converting(steps, lambda _: None)).subspaces
    return (yield from find_outliers(prepared, subspaces, pool))


def read_clusterings(given: str | Path, table: Table, as_truth: bool) -> list[Clustering]:
    """From a column, or from any kind of file: a workspace too."""
    if Path(given).suffix.lower() == SUFFIX:
        return saved.load_clusterings(Path(given), table)
    return read_results(given, table, as_truth)


def adding(clusterings: Sequence[Clustering], as_truth: bool) -> Change:
    """The change that takes in clusterings from elsewhere."""
    truth = the_truth(clusterings) if as_truth else None

    def change(workspace: Workspace) -> Workspace:
        if truth:
            return edits.set_truth(workspace, truth)
        for clustering in clusterings:
            workspace = edits.add_result(workspace, clustering)
        return workspace

    return change


def load(workspace: Workspace, given: str, as_truth: bool) -> Job:
    yield Progress("importing")
    require_numbers(workspace)
    found = read_clusterings(given, workspace.whole.table, as_truth)
    yield Progress("importing", partial=Update(adding(found, as_truth)))


def evaluate(
    workspace: Workspace, pool: Pool, clustering: Clustering
) -> Work[evaluation.Evaluation]:
    """This changes nothing: an evaluation follows from the workspace, and is not a part of it."""
    require_numbers(workspace)
    return (
        yield from evaluation.evaluate(workspace.whole.table, clustering, workspace.standard, pool)
    )

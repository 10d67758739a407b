"""What a user can change. Each edit takes a workspace and returns a new one."""

from dataclasses import replace

import numpy as np

from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.column import Reason, Role
from subtui.model.errors import InputError
from subtui.model.expressions import with_derived
from subtui.model.table import NO_ROWS, Subspace
from subtui.model.text import unused_name
from subtui.subspaces.scores.base import Score
from subtui.subspaces.similarity import Similarity
from subtui.workspace import marks
from subtui.workspace.selection import Mode
from subtui.workspace.settings import Settings
from subtui.workspace.stage import Stage
from subtui.workspace.state import MARKS, Key, Kind, Workspace

_LEAST_ROWS = 10  # in a drill; no score means anything in fewer


def select(workspace: Workspace, rows: Array, mode: Mode | None = None) -> Workspace:
    """By default in the view's mode."""
    selection = workspace.selection.changed(rows, mode or workspace.view.mode)
    if selection is workspace.selection:
        return workspace
    return replace(workspace, selection=selection)


def toggle(workspace: Workspace, rows: Array) -> Workspace:
    are_selected = workspace.selection.mask[rows].all()
    return select(workspace, rows, Mode.SUBTRACT if are_selected else Mode.ADD)


def select_range(workspace: Workspace, position: int, low: float, high: float) -> Workspace:
    values = workspace.table.cells(position)
    return select(workspace, workspace.table.rows[(low <= values) & (values <= high)])


def invert(workspace: Workspace) -> Workspace:
    rows = workspace.table.rows
    return select(workspace, rows[~workspace.selection.mask[rows]], Mode.REPLACE)


def clear(workspace: Workspace) -> Workspace:
    return select(workspace, NO_ROWS, Mode.REPLACE)


def _with_marks(workspace: Workspace, new: marks.Marks) -> Workspace:
    return replace(clear(workspace), marks=new).with_view(colour=MARKS)


def mark(workspace: Workspace, name: str) -> Workspace:
    """Move the selected rows into the class of that name."""
    features = workspace.table.features
    columns = tuple(j for j in features if j in workspace.view.focus) or features
    rows = workspace.selection.rows
    return _with_marks(workspace, marks.marked(workspace.marks, rows, name, columns))


def unmark(workspace: Workspace, rows: Array) -> Workspace:
    return replace(clear(workspace), marks=marks.unmarked(workspace.marks, rows))


def adopt(workspace: Workspace, clustering: Clustering) -> Workspace:
    """Make its clusters the marks. One that is of a drill's rows only splits the marks there."""
    is_of_all = len(clustering.scope) >= len(workspace.whole.table.rows)
    if clustering is workspace.marks or (is_of_all and len(workspace.stages) == 1):
        return _with_marks(workspace, marks.replaced(clustering))
    return _with_marks(workspace, marks.split(workspace.marks, clustering, workspace.table.rows))


def add_result(workspace: Workspace, clustering: Clustering) -> Workspace:
    """Under a name of its own, as the one under study."""
    name = unused_name(clustering.name, {result.name for result in workspace.results})
    added = clustering if name == clustering.name else replace(clustering, name=name)
    workspace = replace(workspace, results=(*workspace.results, added))
    return workspace.with_view(result=Key(Kind.RESULT, name), cluster=0)


def remove_result(workspace: Workspace, clustering: Clustering) -> Workspace:
    if clustering not in workspace.results:
        raise InputError("only a result that was run or imported can be removed")
    return replace(workspace, results=tuple(r for r in workspace.results if r is not clustering))


def set_truth(workspace: Workspace, truth: Clustering) -> Workspace:
    return replace(workspace, truth=truth)


def _begun(workspace: Workspace, prepared: Prepared, description: str) -> Stage:
    """A stage with the workspace's settings, and nothing found yet."""
    return Stage(prepared, workspace.settings, description, guide=workspace.marks or None)


def keep_corrected(workspace: Workspace, alternative: Clustering) -> Workspace:
    return add_result(workspace, replace(alternative, name=f"{alternative.name} (corrected)"))


def _with_stages(workspace: Workspace, *stages: Stage) -> Workspace:
    """An alternative that was corrected by hand outlives its stage, as a result."""
    kept = [answer for stage in stages for answer in stage.answers]
    for answer in workspace.alternatives:
        if answer.is_corrected and answer not in kept:
            workspace = keep_corrected(workspace, answer)
    return replace(workspace, stages=stages).with_fitting_view()


def _prepared_anew(workspace: Workspace, prepared: Prepared) -> Workspace:
    stage = _begun(workspace, prepared, workspace.stage.description)
    return _with_stages(workspace, *workspace.stages[:-1], stage)


def set_role(workspace: Workspace, position: int, role: Role) -> Workspace:
    table = workspace.table.with_roles([position], role, Reason.BY_HAND)
    if workspace.table.features and not table.features:
        raise InputError("at least one column has to stay a feature")
    if not table.features and not table.texts:
        raise InputError("at least one column has to stay in the analysis")
    return _prepared_anew(workspace, replace(workspace.prepared, table=table))


def set_preparation(workspace: Workspace, position: int, mode: str) -> Workspace:
    modes = {**workspace.prepared.modes, position: mode}
    return _prepared_anew(workspace, replace(workspace.prepared, modes=modes))


def set_score(workspace: Workspace, score: Score) -> Workspace:
    return workspace.with_stage(
        settings=replace(workspace.settings, score=score),
        guide=workspace.marks or None,
        found=None,
        searched=False,
        pinned={},
        hierarchy=None,
    )


def set_similarity(workspace: Workspace, similarity: Similarity) -> Workspace:
    return workspace.with_stage(settings=replace(workspace.settings, similarity=similarity))


def set_groups(workspace: Workspace, prepared: Prepared, groups: int) -> Workspace:
    """In the stage of these rows, if it has one."""
    stages = tuple(
        replace(stage, settings=replace(stage.settings, groups=groups))
        if stage.prepared is prepared
        else stage
        for stage in workspace.stages
    )
    return replace(workspace, stages=stages)


def _discovering_anew(workspace: Workspace, settings: Settings) -> Workspace:
    stage = replace(workspace.stage, settings=settings, discovery=None)
    return _with_stages(workspace, *workspace.stages[:-1], stage).with_view(result=None, cluster=0)


def set_unlike(workspace: Workspace, column: str | None) -> Workspace:
    return _discovering_anew(workspace, replace(workspace.settings, unlike=column))


def set_clusters(workspace: Workspace, clusters: int | None) -> Workspace:
    return _discovering_anew(workspace, replace(workspace.settings, clusters=clusters))


def derive(workspace: Workspace, definition: str) -> Workspace:
    """Add a column, which is searched like any other."""
    stages, read = [], workspace.origin.read
    column = with_derived(workspace.whole.table, definition).columns[-1]
    for stage in workspace.stages:
        table = replace(stage.table, columns=(*stage.table.columns, column))
        stages.append(
            Stage(
                replace(stage.prepared, table=table),
                stage.settings,
                stage.description,
                stage.guide,
                pinned=stage.pinned,
            )
        )
    columns = (*read.columns, column.name) if read.columns else ()
    read = replace(read, derive=(*read.derive, definition), columns=columns)
    return _with_stages(replace(workspace, origin=replace(workspace.origin, read=read)), *stages)


def lift_filter(workspace: Workspace) -> Workspace:
    """Go on with the rows that --where left out too."""
    table = replace(workspace.table, kept=None)
    left_out = np.setdiff1d(table.rows, workspace.table.rows)
    if all(column.empty[left_out].all() for column in table.columns) and len(left_out):
        raise InputError("the rows that the filter left out were not saved with this workspace")
    origin = replace(workspace.origin, read=replace(workspace.origin.read, where=None))
    return _prepared_anew(
        replace(workspace, origin=origin), replace(workspace.prepared, table=table)
    )


def toggle_pin(workspace: Workspace, subspace: Subspace, score: float) -> Workspace:
    pinned = dict(workspace.stage.pinned)
    if pinned.pop(subspace, None) is None:
        pinned[subspace] = score
    return workspace.with_stage(pinned=pinned)


def drill(workspace: Workspace, into: bool) -> Workspace:
    """Go on with the selected rows only, or without them."""
    table = workspace.table
    chosen = workspace.selection.mask[table.rows]
    if not chosen.any():
        raise InputError("select some rows first")
    rows = table.rows[chosen == into]
    if len(rows) < _LEAST_ROWS:
        raise InputError(f"that would leave {len(rows)} rows; a search needs {_LEAST_ROWS}")
    description = f"{'within' if into else 'without'} {int(chosen.sum()):,}"
    stage = _begun(workspace, replace(workspace.prepared, table=table.within(rows)), description)
    return replace(clear(workspace), stages=(*workspace.stages, stage)).with_view(
        focus=(), result=None, cluster=0
    )


def step_back(workspace: Workspace) -> Workspace:
    """Leave the drill. Roles, preparations and a score that were chosen in it stay chosen."""
    if len(workspace.stages) == 1:
        raise InputError("these are all the rows already")
    *outer, above, inner = workspace.stages
    back = _with_stages(workspace, *outer, above)
    now, before = inner.prepared, above.prepared
    if now.table.roles != before.table.roles or now.modes != before.modes:
        back = _prepared_anew(back, replace(now, table=now.table.within(before.table.rows)))
    if inner.settings.score != above.settings.score:
        back = set_score(back, inner.settings.score)
    return back

"""The command line that computes a workspace's results again."""

import shlex

from subtui.files.options import ReadOptions
from subtui.model.clustering import Clustering
from subtui.model.column import Reason, Role
from subtui.model.provenance import FromColumn, Imported, Run
from subtui.model.table import Table
from subtui.subspaces.scores import SCORES
from subtui.subspaces.scores.label import Label
from subtui.workspace.settings import Settings
from subtui.workspace.state import Workspace

_ROLE_OPTIONS = {
    "label": (Role.LABEL, Reason.LABEL_OPTION),
    "id": (Role.ID, Reason.ID_OPTION),
    "exclude": (Role.IGNORED, Reason.EXCLUDE_OPTION),
}


def beyond_options(workspace: Workspace) -> str:
    """What its analysis depends on and no option can say; empty if there is no such thing."""
    score = workspace.settings.score
    if len(workspace.stages) > 1:
        return "a drill"
    read = workspace.origin.read
    if read.transpose and (read.columns or read.exclude or _roles(workspace.table)):
        return "a choice among a transposed table's columns"
    if workspace.prepared.modes:
        return "a single column's preparation"
    if type(score) not in SCORES.values():
        return "a score in Python"
    if isinstance(score, Label) and score.column is None and workspace.stage.guide:
        return "a score that follows the marks"
    return ""


def command_line(workspace: Workspace, data: str) -> str:
    """For the table named `data`. It is only right if nothing is `beyond_options`."""
    options = vars(workspace.origin.read) | _roles(workspace.table) | workspace.settings.spelled()
    usual = vars(ReadOptions()) | Settings().spelled()
    words = ["subtui", data]
    for name, value in options.items():
        if value != usual[name]:
            option = name.removeprefix("file_").strip("_").replace("_", "-")
            values = value if isinstance(value, tuple) else [value]
            words += [f"--{option}" if each is True else f"--{option}={each}" for each in values]
    words += [_option(workspace, result, "result") for result in workspace.results]
    if workspace.truth:
        words.append(_option(workspace, workspace.truth, "truth"))
    return shlex.join(filter(None, dict.fromkeys(words)))


def left_out(workspace: Workspace) -> list[str]:
    """The names of the clusterings that its command line does not give."""
    results = [each.name for each in workspace.results if not _option(workspace, each, "result")]
    results += [each.name for each in workspace.alternatives if each.is_corrected]
    return [*results, "the marks"] if len(workspace.marks) else results


def _roles(table: Table) -> dict[str, tuple[str, ...]]:
    """The options that give the roles, if some were chosen by hand."""
    if all(column.reason != Reason.BY_HAND for column in table.columns):
        return {}
    options = {"columns": tuple(table.names([*table.features, *table.texts]))}
    for option, (role, reason) in _ROLE_OPTIONS.items():
        chosen = (table.columns[j] for j in table.having(role))
        options[option] = tuple(c.name for c in chosen if c.reason in (reason, Reason.BY_HAND))
    return options


def _option(workspace: Workspace, clustering: Clustering, name: str) -> str:
    """The option that gives it, or nothing."""
    if clustering.is_corrected:
        return ""
    match clustering.provenance:
        case FromColumn(column=source) | Imported(path=str(source)):
            return f"--{name}={source}"
        case Run() as run if name == "result" and _is_repeatable(workspace, clustering, run):
            return f"--cluster={run.spec}"
    return ""


def _is_repeatable(workspace: Workspace, clustering: Clustering, run: Run) -> bool:
    """Whether it ran on these rows and columns, and not in a drill or before a role changed."""
    table = workspace.table
    has_same_columns = run.columns == tuple(table.names(table.features)) and not run.in_view
    return has_same_columns and len(clustering.scope) == len(table.rows)

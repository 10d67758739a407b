"""Jobs carried out to their end, on the caller's thread."""

from dataclasses import replace

from subtui.api.options import Watcher
from subtui.model.progress import Progress, finish
from subtui.workspace.jobs import Job, Update
from subtui.workspace.state import Workspace


class Interrupted(KeyboardInterrupt):
    """`workspace` has what was finished."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = replace(workspace, partial=True)


def carry_out(
    job: Job, workspace: Workspace, watch: Watcher | None, failures: list[str] | None = None
) -> Workspace:
    """The workspace with the job's results. Why any run of a sweep gave none joins `failures`."""

    def step(progress: Progress) -> None:
        nonlocal workspace
        update: Update | None = progress.partial
        if update and update.change:
            workspace = update.change(workspace)
        elif update and failures is not None:
            failures.append(update.news)
        if watch:
            watch(replace(progress, partial=None))

    try:
        finish(job, step)
    except KeyboardInterrupt:
        raise Interrupted(workspace) from None
    return workspace

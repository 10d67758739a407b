"""What the screen starts from."""

from collections.abc import Sequence
from typing import NamedTuple

from subtui.algorithms.base import Algorithm
from subtui.files.writing import Stamp
from subtui.parallel import Pool
from subtui.workspace.state import Workspace


class Opening(NamedTuple):
    """`algorithms` are to be run at once. `file` is the .subtui file that it was read from."""

    workspace: Workspace
    pool: Pool
    algorithms: Sequence[Algorithm] = ()
    file: Stamp | None = None

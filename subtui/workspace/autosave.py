"""Work saved as it is made, in the user's state folder, and offered back later."""

import hashlib
import os
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from platformdirs.unix import Unix

from subtui.model.errors import InputError
from subtui.workspace import saved
from subtui.workspace.presence import Presence, is_present
from subtui.workspace.saved.document import opened, summary_of, without_computed, write
from subtui.workspace.saved.file import document_of
from subtui.workspace.state import SUFFIX, Workspace

ALLOWANCE = 1 << 30  # bytes for the whole folder, which only marks may exceed
_A_WHILE = 10.0  # seconds; a search or discovery that took less is as quickly done again
_PRIVATE = 0o600


def state_folder() -> Path:
    return Unix("subtui").user_state_path


def _abandoned(*patterns: str) -> list[Path]:
    """The files of copies that no longer run, the newest first."""
    found = []
    with suppress(OSError):
        for path in {path for each in patterns for path in state_folder().glob(each + SUFFIX)}:
            with suppress(OSError):
                if not is_present(path.with_suffix(".lock")):
                    found.append((path.stat().st_mtime, path))
    return [path for _, path in sorted(found, reverse=True)]


def discard(path: Path) -> None:
    with suppress(OSError):
        for each in path, path.with_suffix(".lock"), *path.parent.glob(f".{path.name}.*.tmp"):
            each.unlink(missing_ok=True)


def _place_code(workspace: Workspace) -> str:
    """Stands for the table's path, by which its work is found after its contents have changed."""
    path = workspace.origin.path
    return hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:12] if path else "nowhere"


@dataclass(frozen=True)
class Offer:
    path: Path
    when: str
    contents: str


def offers_for(workspace: Workspace) -> list[Offer]:
    """What was left of work on this table, and marks that can be carried over from its past."""
    table, found = workspace.whole.table, []
    fingerprints = {table.fingerprint, table.filled_fingerprint}
    patterns = [f"{fingerprint}-*" for fingerprint in fingerprints]
    if workspace.origin.path:
        patterns.append(f"*-{_place_code(workspace)}-*")
    for path in _abandoned(*patterns):
        with suppress(InputError, OSError):
            summary = summary_of(path)
            contents = summary.contents
            if not path.name.startswith(tuple(fingerprints)):
                if not summary.has_own_work:
                    continue
                contents = saved.load(path, table).contents
            when = datetime.fromtimestamp(path.stat().st_mtime).strftime("%d %b %H:%M")
            found.append(Offer(path, when, contents))
    return found


def is_hard_won(workspace: Workspace) -> bool:
    """Whether it holds what the user made or asked for, or what took a while."""
    seconds = 0.0
    for stage in workspace.stages:
        if stage.searched and stage.found:
            seconds += stage.found.seconds
        if stage.discovery:
            seconds += stage.discovery.seconds
    has_pins = any(stage.pinned for stage in workspace.stages)
    has_corrections = any(each.is_corrected for each in workspace.alternatives)
    return bool(
        len(workspace.marks)
        or has_pins
        or has_corrections
        or workspace.results
        or seconds > _A_WHILE
    )


def _bytes_in(workspace: Workspace) -> int:
    members = sum(len(cluster.rows) for each in workspace.clusterings for cluster in each.clusters)
    matrices = (stage.hierarchy.similarity for stage in workspace.stages if stage.hierarchy)
    return 4 * members + sum(matrix.nbytes for matrix in matrices)


def _trim(room: int) -> None:
    """Past this many bytes, the older files lose what can be computed again, and never marks."""
    for path in _abandoned("*"):
        with suppress(InputError, OSError):  # one that cannot be read may be a later version's
            before = path.stat()
            if before.st_size > room and not summary_of(path).has_own_work:
                discard(path)
                continue
            if before.st_size > room:
                _slim(path, before)
            room -= path.stat().st_size


def _slim(path: Path, before: os.stat_result) -> None:
    with opened(path) as document:
        slim = without_computed(document)
    if slim["contents"] != document["contents"]:
        write(slim, path, _PRIVATE)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


class Autosave:
    """One file for each running copy. `replaces` is an older one whose work this one now holds.

    `failure` says why the latest work is not in it, if it is not.
    """

    def __init__(self, on_problem: Callable[[str], object], replaces: Path | None = None) -> None:
        self.failure = ""
        self._on_problem, self._replaces = on_problem, replaces
        self._path: Path | None = None
        self._presence: Presence | None = None
        self._waiting: Workspace | None = None
        self._taking, self._writing = threading.Lock(), threading.Lock()

    def keep(self, workspace: Workspace) -> None:
        """Write in the background. Of several that wait, only the latest is written."""
        with self._taking:
            is_idle, self._waiting = self._waiting is None, workspace
        if is_idle:
            threading.Thread(target=self.flush, name="autosave", daemon=True).start()

    def flush(self) -> None:
        with self._writing:
            with self._taking:
                workspace, self._waiting = self._waiting, None
            if workspace is None:
                return
            self.failure = ""
            try:
                if is_hard_won(workspace) or workspace.clusterings:
                    self._write(workspace)
                elif self._path:
                    self._path.unlink(missing_ok=True)
            except (OSError, InputError, MemoryError) as error:
                cause = getattr(error, "strerror", None) or str(error).rpartition(": ")[2]
                self.failure = f"autosave failed ({cause.lower() or 'out of memory'})"
            if self.failure:
                self._on_problem(f"{self.failure}; save the workspace elsewhere")

    def _write(self, workspace: Workspace) -> None:
        if self._path is None:
            if not (folder := state_folder()).is_absolute():
                raise InputError("no home folder")
            folder.mkdir(0o700, parents=True, exist_ok=True)
            codes = workspace.whole.table.fingerprint, _place_code(workspace), secrets.token_hex(4)
            path = folder / ("-".join(codes) + SUFFIX)
            self._presence, self._path = Presence(path.with_suffix(".lock")), path
        document = document_of(workspace, self._path, with_cells=False)
        if _bytes_in(workspace) > ALLOWANCE // 2:
            document = without_computed(document)
            self.failure = "the results are too large for the autosave"
        write(document, self._path, _PRIVATE)
        if self._replaces:
            discard(self._replaces)
        _trim(ALLOWANCE - self._path.stat().st_size)

    def close(self, keep: bool) -> None:
        self.flush()
        if self._path and not (keep and self._path.exists()):
            discard(self._path)
        if self._presence:
            self._presence.end()
        self._path = self._presence = None

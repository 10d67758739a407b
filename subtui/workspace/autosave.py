"""Work saved as it is made, in the user's state folder, and offered back after a crash."""

import fcntl
import os
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from subtui.model.errors import InputError
from subtui.model.table import Table
from subtui.workspace.saved import opened, save
from subtui.workspace.snapshot import SUFFIX, Snapshot

ALLOWANCE = 1 << 30
_A_WHILE = 10.0  # seconds


def state_folder() -> Path:
    base = os.environ.get("XDG_STATE_HOME", "")
    return Path(base if base.startswith("/") else os.path.expanduser("~/.local/state")) / "subtui"


def _lock(path: Path) -> int:
    """Held for as long as the returned descriptor is open, so it ends with its process."""
    descriptor = os.open(path.with_suffix(".lock"), os.O_CREAT | os.O_WRONLY, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise
    except OSError:  # a file system without locks
        pass
    return descriptor


def _abandoned(pattern: str) -> list[Path]:
    """The files of copies that no longer run, the newest first."""
    found = []
    with suppress(OSError):
        for path in state_folder().glob(pattern + SUFFIX):
            with suppress(OSError):
                os.close(_lock(path))
                found.append((path.stat().st_mtime, path))
    return [path for _, path in sorted(found, reverse=True)]


def discard(path: Path) -> None:
    with suppress(OSError):
        for each in path, path.with_suffix(".lock"), *path.parent.glob(f".{path.name}.*.tmp"):
            each.unlink(missing_ok=True)


@dataclass(frozen=True)
class Offer:
    path: Path
    when: str
    contents: str


def offers_for(table: Table) -> list[Offer]:
    found = []
    for path in _abandoned(f"{table.fingerprint}-*"):
        with suppress(InputError), opened(path, arrays=False) as document:
            when = datetime.fromtimestamp(path.stat().st_mtime).strftime("%d %b %H:%M")
            found.append(Offer(path, when, document["contents"]))
    return found


def is_hard_won(snapshot: Snapshot) -> bool:
    """Whether it holds the user's own work, or results that took a while."""
    seconds = sum(each.origin.get("seconds", 0) for each in snapshot.results)
    for stage in snapshot.stages:
        seconds += stage.hierarchy.found.seconds if stage.hierarchy and stage.searched else 0
        seconds += stage.discovery.seconds if stage.discovery else 0
    return bool(len(snapshot.marks) or any(s.pinned for s in snapshot.stages) or seconds > _A_WHILE)


def _is_worth_keeping(snapshot: Snapshot) -> bool:
    return is_hard_won(snapshot) or bool(snapshot.clusterings)


def _bytes_in(snapshot: Snapshot) -> int:
    members = sum(len(cluster.rows) for each in snapshot.clusterings for cluster in each.clusters)
    return 4 * members + sum(s.hierarchy.similarity.nbytes for s in snapshot.stages if s.hierarchy)


class Autosave:
    """One file for each running copy. `replaces` is an older one whose work this one now holds."""

    def __init__(self, on_problem: Callable[[str], object], replaces: Path | None = None) -> None:
        self._on_problem, self._replaces = on_problem, replaces
        self._path: Path | None = None
        self._held: int | None = None
        self._waiting: Snapshot | None = None
        self._taking, self._writing = threading.Lock(), threading.Lock()

    def keep(self, snapshot: Snapshot) -> None:
        """Write in the background. Of several that wait, only the latest is written."""
        with self._taking:
            idle, self._waiting = self._waiting is None, snapshot
        if idle:
            threading.Thread(target=self.flush, name="autosave", daemon=True).start()

    def flush(self) -> None:
        with self._writing:
            with self._taking:
                snapshot, self._waiting = self._waiting, None
            try:
                if snapshot and _is_worth_keeping(snapshot):
                    self._write(snapshot)
                elif snapshot and self._path:
                    self._path.unlink(missing_ok=True)
            except (OSError, InputError) as error:
                cause = getattr(error, "strerror", None) or str(error).rpartition(": ")[2]
                self._on_problem(f"autosave failed ({cause.lower()}); W saves elsewhere")

    def _write(self, snapshot: Snapshot) -> None:
        if self._path is None:
            if not (folder := state_folder()).is_absolute():
                raise InputError("no home folder")
            folder.mkdir(0o700, parents=True, exist_ok=True)
            path = folder / f"{snapshot.table.fingerprint}-{secrets.token_hex(4)}{SUFFIX}"
            self._held, self._path = _lock(path), path
        if _bytes_in(snapshot) > ALLOWANCE // 2:
            snapshot = replace(snapshot, results=(), partial=True)
            self._on_problem("the results are too large for the autosave; W saves them")
        save(snapshot, self._path, 0o600, with_table=False)
        if self._replaces:
            discard(self._replaces)
        room = ALLOWANCE - self._path.stat().st_size
        for path in _abandoned("*"):
            if (room := room - path.stat().st_size) < 0:
                discard(path)

    def close(self, keep: bool) -> None:
        self.flush()
        if self._path and not (keep and self._path.exists()):
            discard(self._path)
        if self._held is not None:
            os.close(self._held)
        self._path = self._held = None

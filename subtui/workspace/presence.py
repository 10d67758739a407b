"""Whether the copy of the program that writes a file still runs.

A lock tells that best, since it ends with its process. But some shared file systems have no locks,
and on others a lock holds only on its own node. So the lock file also names its process, which
touches it now and then.
"""

import fcntl
import os
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path

_TOUCH_SECONDS = 15.0  # rare enough to cost a file server nothing
SILENCE_SECONDS = 120.0  # NFS may show a file's time a minute late, and clocks differ


class Presence:
    """Marks the lock file as in use, until `end` or the end of the process."""

    def __init__(self, path: Path) -> None:
        self._descriptor = os.open(path, os.O_CREAT | os.O_WRONLY, 0o600)
        try:
            with suppress(OSError):  # a file system without locks
                fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.write(self._descriptor, f"{os.getpid()} {socket.gethostname()}".encode())
            os.fsync(self._descriptor)  # or other nodes would not see it yet
        except OSError:
            os.close(self._descriptor)
            path.unlink(missing_ok=True)
            raise
        self._ended = threading.Event()
        threading.Thread(target=self._touch, args=[path], name="presence", daemon=True).start()

    def _touch(self, path: Path) -> None:
        while not self._ended.wait(_TOUCH_SECONDS):
            with suppress(OSError):
                os.utime(path)

    def end(self) -> None:
        self._ended.set()
        with suppress(OSError):
            os.ftruncate(self._descriptor, 0)
        with suppress(OSError):
            os.close(self._descriptor)


def is_present(path: Path) -> bool:
    """Whether the lock file is in use."""
    try:
        file = path.open("rb")
    except FileNotFoundError:
        return False
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            has_locks = True
        except BlockingIOError:
            return True
        except OSError:
            has_locks = False
        process, _, host = file.read().decode(errors="replace").partition(" ")
        if not process.isdecimal():
            return False
        if host != socket.gethostname():
            return time.time() - os.fstat(file.fileno()).st_mtime < SILENCE_SECONDS
        return not has_locks and _is_running(int(process))


def _is_running(process: int) -> bool:
    try:
        os.kill(process, 0)  # sends nothing
    except OSError, OverflowError:  # it has ended, or another user's process has its number now
        return False
    return True

"""Files appear whole or not at all, and never in place of another unasked."""

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from subtui.model.errors import InputError

# The folder may be written but not read, or its file system does not sync folders.
_CANNOT_SYNC = errno.EACCES, errno.EPERM, errno.EINVAL, errno.ENOTSUP, errno.ENOSYS, errno.EBADF


class ExistsError(InputError):
    """The user may agree to replace the file."""


class Stamp(NamedTuple):
    """A file, and what tells whether it has been written since."""

    path: Path
    state: tuple[int, int, int] | None

    @classmethod
    def of(cls, path: Path) -> Stamp:
        try:
            status = path.stat()
        except OSError:
            return cls(path, None)
        return cls(path, (status.st_ino, status.st_size, status.st_mtime_ns))

    @property
    def is_stale(self) -> bool:
        return Stamp.of(self.path).state not in (None, self.state)


def check_target(
    path: Path, inputs: Iterable[Path], overwrite: bool, suffixes: Iterable[str] = ()
) -> None:
    """Refuse now what would be refused after the work is done."""
    if (known := list(suffixes)) and path.suffix.lower() not in known:
        raise InputError(
            f"{path}: the extension picks the format, and must be one of {', '.join(known)}"
        )
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: its folder does not exist or cannot be written to")
    if not os.path.lexists(path):
        return
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{path} is an input, and is never overwritten")
    if not path.is_file():
        raise InputError(f"{path} exists, and is not an ordinary file")
    if not overwrite:
        raise ExistsError(f"{path} exists; --force replaces it")


def _take_over_access(old: Path, draft: Path) -> None:
    """Give the draft the old file's owner, group, mode and access list, as far as is allowed."""
    before = old.stat()
    for owner in before.st_uid, -1:  # only root may give a file away
        with suppress(OSError):
            os.chown(draft, owner, before.st_gid)
            break
    with suppress(OSError):  # a file system without modes
        shutil.copystat(old, draft)
        if draft.stat().st_gid != before.st_gid:  # another group gets only what everyone had
            mode = stat.S_IMODE(before.st_mode)
            draft.chmod(mode & ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3)


def _sync_folder(folder: Path) -> None:
    """A new name outlasts a crash only once its folder is on disk too."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in _CANNOT_SYNC:
            raise


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """A file that takes the path's place once it is safely on disk.

    It keeps the permissions of a file that it replaces. A new one has `mode`, less the umask.
    """
    path = path.resolve()
    draft = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.tmp")
    try:
        replaces = path.exists()
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if replaces else mode)) as file:
            if replaces:
                _take_over_access(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        _sync_folder(path.parent)
    except OSError as error:
        raise InputError(
            f"{path.name} was not saved: {(error.strerror or str(error)).lower()}"
        ) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()

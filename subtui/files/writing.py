"""Files appear whole or not at all, and never in place of another unasked."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from subtui.model.errors import InputError


class ExistsError(InputError):
    """The user may agree to replace the file."""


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


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """A file that takes the path's place, and its permissions, once it is safely on disk."""
    path = path.resolve()
    draft = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.tmp")
    try:
        mode = path.stat().st_mode & 0o777 if path.exists() else mode
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path.name} was not saved: {(error.strerror or str(error)).lower()}"
        ) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()

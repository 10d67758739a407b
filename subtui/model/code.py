"""What tells one copy of the program's code from another."""

import hashlib
from functools import cache
from pathlib import Path


def source_hash(folder: Path) -> str:
    """Of the names and contents of the modules in a folder and below, wherever that folder is."""
    digest = hashlib.sha256()
    for parent, folders, files in folder.walk():
        # Editors and notebooks leave copies under names that cannot be imported.
        folders[:] = sorted(name for name in folders if name.isidentifier())
        for name in sorted(files):
            if name.endswith(".py") and name.removesuffix(".py").isidentifier():
                path = parent / name
                digest.update(path.relative_to(folder).as_posix().encode())
                digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


@cache
def program_hash() -> str:
    """Of all of subtui. It is taken once, since a process keeps the modules that it has loaded."""
    return source_hash(Path(__file__).parents[1])

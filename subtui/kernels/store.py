"""Compiled kernels on disk, one file for each. Any trouble with a file is a miss.

numba's own cache notices a change only in a function's own module, and has an index that
processes on different nodes overwrite.
"""

import hashlib
import os
import pickle
import secrets
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import config, serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from platformdirs.unix import Unix

from subtui.model.code import source_hash

_SUFFIX = ".kernel"
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_NAME_DIGITS = 24  # of a hash in a name: 96 bits, so no two are ever alike


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _short_hash(value: object) -> str:
    return _checksum(ascii(value).encode()).hex()[:_NAME_DIGITS]


class Store:
    """Bytes by key, for the code in `sources`. They go to the first folder that takes them."""

    def __init__(self, sources: Path, folders: Sequence[Path]) -> None:
        self._sources, self._folders = sources, folders
        self._prefix = self._current_prefix()

    def _current_prefix(self) -> str:
        return source_hash(self._sources)[:_NAME_DIGITS]

    def _name(self, key: object) -> str:
        return f"{self._prefix}-{_short_hash(key)}{_SUFFIX}"

    def read(self, key: object) -> bytes | None:
        for folder in self._folders:
            with suppress(OSError):
                contents = (folder / self._name(key)).read_bytes()
                checksum, data = contents[:_CHECKSUM_BYTES], contents[_CHECKSUM_BYTES:]
                if checksum == _checksum(data):
                    return data
        return None

    def write(self, key: object, data: bytes) -> None:
        if self._current_prefix() != self._prefix:
            return  # the code was changed while it ran, so this may come from either version
        for folder in self._folders:
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                self._remove_stale(folder)
                _write_whole(folder / self._name(key), _checksum(data) + data)
                return

    def _remove_stale(self, folder: Path) -> None:
        """Those of other code. Those for another CPU or Python stay."""
        for path in folder.glob(f"*{_SUFFIX}"):
            if not path.name.startswith(self._prefix):
                with suppress(OSError):
                    path.unlink()


def _write_whole(path: Path, contents: bytes) -> None:
    draft = path.with_suffix(f".{secrets.token_hex(4)}{_SUFFIX}")
    try:
        draft.write_bytes(contents)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def folders_for(sources: Path) -> list[Path]:
    """Each installation has its own, so that none removes another's files as stale."""
    own = f"kernels-{_short_hash(str(sources))}"
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen).absolute() / f"subtui-{own}"]
    folders = [sources / "__pycache__"]
    with suppress(RuntimeError):  # no home folder
        folders.append(Unix("subtui").user_cache_path / own)
    return [folder for folder in folders if folder.is_absolute()]


@cache
def _store() -> Store:
    sources = Path(__file__).parent
    return Store(sources, folders_for(sources))


class KernelCache(NullCache):
    """What a numba dispatcher asks before it compiles, and tells afterwards."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function.__module__, function.__qualname__
        with suppress(OSError):
            _store()  # hashes the code as it is imported, and not when it is first called

    def _key(self, signature: Any, codegen: Any) -> object:
        versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
        settings = int(config.OPT), config.BOUNDSCHECK, config.DEBUGINFO_DEFAULT
        return self._function, str(signature), codegen.magic_tuple(), versions, settings

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with suppress(Exception):
            if data := _store().read(self._key(signature, context.codegen())):
                stored_signature, parts = pickle.loads(data)
                if stored_signature == signature:  # two types may be spelled alike
                    return CompileResult._rebuild(context, *parts)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold only in this process
            return
        with suppress(Exception):
            data = serialize.dumps((signature, compiled._reduce()))
            _store().write(self._key(signature, compiled.codegen), data)

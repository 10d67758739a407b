"""The bytes of a file, which may be compressed or come from a pipe."""

import bz2
import codecs
import gzip
import io
import lzma
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from subtui.files.options import MAX_UNPACKED
from subtui.model.errors import InputError


def _unzip(packed: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(packed)
    names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    if len(names) != 1:
        raise InputError(f"the archive holds {len(names)} files; unpack the one to read")
    return archive.open(names[0])


def _unzstd(packed: IO[bytes]) -> IO[bytes]:
    import pyarrow as pa

    return pa.CompressedInputStream(packed, "zstd")


_UNPACKERS: dict[str, Any] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _unzip,
    ".zst": _unzstd,
}


class _Unpacked(io.RawIOBase):
    """Stops a small archive from filling the memory."""

    def __init__(self, packed: IO[bytes], suffix: str) -> None:
        self._packed, self._left = packed, MAX_UNPACKED
        self._stream = _UNPACKERS[suffix](packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto(buffer)
        self._left -= size
        if self._left < 0:
            raise InputError(f"it unpacks to more than {MAX_UNPACKED >> 30} GiB, the limit")
        return size

    def close(self) -> None:
        self._packed.close()
        super().close()


@dataclass(frozen=True)
class Source:
    """Can be opened any number of times. `data` stands in for a file that can be read once."""

    path: Path
    data: bytes | None = None

    @classmethod
    def at(cls, path: Path) -> "Source":
        once = path.is_fifo() or path.is_char_device()
        if once:
            with path.open("rb") as pipe:
                return cls.piped(pipe, path)
        return cls(path)

    @classmethod
    def piped(cls, stream: IO[bytes], path: Path = Path("stdin")) -> "Source":
        data = io.BytesIO()
        while chunk := stream.read(1 << 24):
            if data.write(chunk) and data.tell() > MAX_UNPACKED:
                raise InputError(f"the input is more than {MAX_UNPACKED >> 30} GiB, the limit")
        return cls(path, data.getvalue())

    @property
    def packed(self) -> bool:
        return self.path.suffix.lower() in _UNPACKERS

    @property
    def suffix(self) -> str:
        """The format's extension, under any compression."""
        return (self.path.with_suffix("") if self.packed else self.path).suffix.lower()

    def open(self) -> IO[bytes]:
        raw: IO[bytes] = self.path.open("rb") if self.data is None else io.BytesIO(self.data)
        return io.BufferedReader(_Unpacked(raw, self.path.suffix.lower())) if self.packed else raw

    def text(self, encoding: str = "utf-8") -> IO[str]:
        plain = codecs.lookup(encoding).name == "utf-8"
        return io.TextIOWrapper(self.open(), "utf-8-sig" if plain else encoding)

"""The bytes of a file, which may be compressed or come from a pipe."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from subtui.files.options import MAX_UNPACKED
from subtui.model.errors import InputError
from subtui.model.text import listed

_HELD_BYTES = 64 << 20  # a file up to this size is read and unpacked once, and may then change
CHANGED = "has changed since it was read; save, and open it again"
_PACKED_SUFFIXES = ".gz", ".bz2", ".xz", ".zip", ".zst"


def _unzip(packed: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(packed)
    names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    if len(names) > 1 and all(name.endswith(".npy") for name in names):
        arrays = listed([name.removesuffix(".npy") for name in names], 5)
        raise InputError(f"it is an .npz of several arrays ({arrays}); save one with numpy.save")
    if len(names) != 1:
        raise InputError(f"the archive holds {len(names)} files; unpack the one to read")
    return archive.open(names[0])


def _unzstd(packed: IO[bytes]) -> IO[bytes]:
    import pyarrow as pa

    return pa.CompressedInputStream(packed, "zstd")


# By the bytes that each begins with.
_UNPACKERS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"PK\x03\x04": _unzip,
    rb"\x28\xb5\x2f\xfd": _unzstd,
}


def _is_workbook(packed: IO[bytes]) -> bool:
    """Refuses an archive that Python cannot unpack."""
    try:
        members = zipfile.ZipFile(packed).infolist()
    except NotImplementedError as error:
        raise InputError(f"the archive needs {error}; unpack it first") from None
    known = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA
    if any(member.flag_bits & 1 for member in members):
        raise InputError("the archive is encrypted; unpack it first")
    if any(member.compress_type not in known for member in members):
        raise InputError("the archive is packed by Deflate64 or the like; unpack it first")
    return any(member.filename in ("[Content_Types].xml", "mimetype") for member in members)


class _Unpacked(io.RawIOBase):
    """Stops a small archive from filling the memory."""

    def __init__(self, packed: IO[bytes], packing: bytes) -> None:
        self._packed, self._left = packed, MAX_UNPACKED
        self._stream = _UNPACKERS[packing](packed)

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


def state_of(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


@dataclass(frozen=True)
class Source:
    """Can be opened any number of times. `data` stands in for the file, if it is held in memory."""

    path: Path
    data: bytes | None = None
    packing: bytes | None = None
    location: Path | None = None
    """The full path, and the file's size and time, when it was `ready`."""
    state: tuple[int, int] | None = None
    temporary: IO[bytes] | None = None
    """The file at `location`, if that has no name and lasts only while it is open."""

    @classmethod
    def at(cls, path: Path) -> Source:
        if path.is_fifo() or path.is_char_device():
            with path.open("rb") as pipe:
                return cls.piped(pipe, path)
        return cls(path)

    @classmethod
    def piped(cls, stream: IO[bytes], path: Path = Path("stdin")) -> Source:
        data = io.BytesIO()
        while chunk := stream.read(1 << 24):
            if data.write(chunk) and data.tell() > MAX_UNPACKED:
                raise InputError(f"the input is more than {MAX_UNPACKED >> 30} GiB, the limit")
        return cls(path, data.getvalue())

    def standing_in(self, file: IO[bytes]) -> Source:
        """With the bytes of a file in memory, or of a temporary one."""
        if isinstance(file, io.BytesIO):
            return replace(self, data=file.getvalue(), packing=None)
        location = Path("/dev/fd", str(file.fileno()))
        return Source(self.path, location=location, state=state_of(location), temporary=file)

    def ready(self) -> Source:
        """One that opens unpacked, and that holds its bytes if they are few."""
        if self.location or self.is_folder:
            return self
        source = replace(self, location=self.path.absolute(), state=state_of(self.path))
        with source.open() as raw:
            start = raw.read(10)
            packing = next((each for each in _UNPACKERS if re.match(each, start)), None)
            if packing and not (_UNPACKERS[packing] is _unzip and _is_workbook(raw)):
                source = replace(source, packing=packing)
        if (source.size or 0) > _HELD_BYTES:
            return source
        with source.open() as stream:
            data = stream.read(_HELD_BYTES + 1)
        return replace(source, data=data, packing=None) if len(data) <= _HELD_BYTES else source

    @property
    def is_folder(self) -> bool:
        return self.data is None and self.path.is_dir()

    @property
    def plain_file(self) -> Path | None:
        """The file that has these very bytes, if they are neither piped nor unpacked."""
        is_plain = not self.packing and self.state and self.state[0] == self.size
        return self.location if is_plain else None

    @property
    def size(self) -> int | None:
        """In bytes. Of a packed file it is not known."""
        if self.packing:
            return None
        return (self.location or self.path).stat().st_size if self.data is None else len(self.data)

    @property
    def has_changed(self) -> bool:
        return self.data is None and state_of(self.location or self.path) != self.state

    @property
    def suffix(self) -> str:
        """The format's extension, under any compression."""
        is_packed = self.path.suffix.lower() in _PACKED_SUFFIXES
        return (self.path.with_suffix("") if is_packed else self.path).suffix.lower()

    def open(self) -> IO[bytes]:
        path = self.location or self.path
        raw: IO[bytes] = path.open("rb") if self.data is None else io.BytesIO(self.data)
        return io.BufferedReader(_Unpacked(raw, self.packing)) if self.packing else raw

    def seekable(self) -> IO[bytes]:
        if not self.packing:
            return self.open()
        with self.open() as stream:
            return io.BytesIO(stream.read())

    def for_arrow(self) -> Any:
        """A stream that Arrow reads without Python, where that can be."""
        import pyarrow as pa

        if self.packing:
            return self.open()
        if self.data is None:
            return pa.OSFile(os.fsencode(self.location or self.path))
        return pa.BufferReader(self.data)

    def text(self, encoding: str = "utf-8") -> IO[str]:
        plain = codecs.lookup(encoding).name == "utf-8"
        return io.TextIOWrapper(self.open(), "utf-8-sig" if plain else encoding)

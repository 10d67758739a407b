"""A saved workspace as JSON values and arrays, of whichever version it was written in."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import NamedTuple

from subtui.files.archive import read_archive, write_archive
from subtui.files.tables import reading
from subtui.files.writing import replacing
from subtui.model.errors import InputError
from subtui.workspace.saved.records import Record, require
from subtui.workspace.saved.version1 import migrated

FORMAT, VERSION = "subtui-workspace", 2
_DAMAGE = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    RuntimeError,
    EOFError,
    SyntaxError,
    TokenError,
    zipfile.BadZipFile,
)


class Summary(NamedTuple):
    """What can be told of a file without its table. Marks, pins and corrections are `own_work`."""

    contents: str
    has_own_work: bool


def write(document: Record, path: Path, mode: int = 0o666) -> None:
    with replacing(path, mode) as file:
        write_archive(document | {"format": FORMAT, "version": VERSION}, file)


@contextmanager
def _read(path: Path, arrays: bool) -> Iterator[Record]:
    with reading(path):
        try:
            document = read_archive(path, arrays)
            require(document["format"] == FORMAT)
            if document["version"] not in (1, VERSION):
                raise InputError(
                    f"it has version {document['version']!r}, and this subtui reads versions up to "
                    f"{VERSION}"
                )
            yield document
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"it is damaged, or not a subtui workspace ({error})") from None


@contextmanager
def opened(path: Path) -> Iterator[Record]:
    """In today's version. Whatever goes wrong in using it is reported as damage to the file."""
    with _read(path, arrays=True) as document:
        yield migrated(document) if document["version"] == 1 else document


def _answers(stage: Record) -> list[Record]:
    discovery = stage["discovery"] or {"alternatives": []}
    return [*discovery["alternatives"], *filter(None, [discovery.get("segments")])]


def _is_corrected(clustering: Record) -> bool:
    return bool(clustering.get("corrected"))


def summary_of(path: Path) -> Summary:
    with _read(path, arrays=False) as document:
        made = [
            *document["results"],
            *(each for stage in document["stages"] for each in _answers(stage)),
        ]
        has_pins = any(stage["pinned"] for stage in document["stages"])
        return Summary(
            str(document["contents"]),
            bool(document["marks"]["names"]) or has_pins or any(map(_is_corrected, made)),
        )


def without_computed(document: Record) -> Record:
    """The same without what can be computed again: searches, alternatives and algorithms' runs."""
    nothing = {"found": None, "searched": False, "hierarchy": None, "discovery": None}
    results = [
        each
        for each in document["results"]
        if each["provenance"]["kind"] == "imported" or _is_corrected(each)
    ]
    results += [
        each for stage in document["stages"] for each in _answers(stage) if _is_corrected(each)
    ]
    return document | {
        "contents": "your own work; the rest made room",
        "stages": [stage | nothing for stage in document["stages"]],
        "results": results,
    }

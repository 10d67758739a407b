"""The peers' cases in the shared folder."""

import gzip
import json
from functools import cache
from pathlib import Path

import pytest

from benchmarks.measuring import SHARED
from subtui.api.request import Request

FOLDER = SHARED / "reference"


def cases(wanted=lambda case: True):
    if not FOLDER.is_dir():
        absent = pytest.mark.skip(reason="needs the outside data in ../shared")
        return [pytest.param(None, id="all", marks=absent)]
    listed = json.loads((FOLDER / "cases.json").read_text())
    return list(filter(wanted, listed["cases"] if isinstance(listed, dict) else listed))


def name_of(case):
    return f"{Path(case['data']).stem}-{case['spec']}-{case['peer']}"


@cache
def table_for(data):
    return Request.of({"label": "class"}).start(FOLDER / data).table


def as_set(document):
    return {(tuple(c["columns"]), tuple(sorted(c["rows"]))) for c in document["clusters"]}


def stored(path):
    data = (FOLDER / path).read_bytes()
    return as_set(json.loads(gzip.decompress(data) if path.endswith(".gz") else data))

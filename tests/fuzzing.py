"""Feeds damaged input to each parser. The only right outcomes are a result or an InputError.

The tests do so briefly. `python -m tests.fuzzing SECONDS [PARSER...]` goes on for longer.
"""

import random
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np

from subtui.algorithms import ALGORITHMS
from subtui.export.files import write_results
from subtui.files.options import ReadOptions
from subtui.files.originals import original_cells
from subtui.files.results import read_results
from subtui.files.source import Source
from subtui.files.tables import read_table
from subtui.model.errors import InputError
from subtui.model.expressions import with_derived
from subtui.model.spec import parse_spec
from subtui.model.where import rows_where
from subtui.subspaces.scores import SCORES

PIECES = [
    *",;\t|\"'\n\r #%{}()[]<>=-+.:?*/\\^~`@0919eEdD",
    *(
        "\r\n",
        "\n\n",
        ",,,",
        '""',
        "NA",
        "inf",
        "1e999",
        "9" * 25,
        "-999",
        "99",
        "é",
        "１",
        "\u00a0",
    ),
    *("Total", "SD", "True", "sep=;", "---", " and ", " in ", "log(", "null", "\ufeff", "²", "٣"),
]
SHEET = (
    "A title\n\n,left,,right\nname,x,y,x\n,kg,m,s\na1,1.5,<2,99\na2,2.5,4,1\n# note\n"
    'a3,NA,"1,5",2\na4,4,3,99\na5,0.5,1,3\nTotal,8.5,10,204\nSource: a b\n'
)
NUMBERS = "a;b;c\n1.234,5;(3);12%\n−2,5;1D+3;'007\n<0,5;4-;True\n$5;1 000;false\n8;9;\n"
ARFF = (
    "% c\n@relation r\n@attribute 'a b' numeric\n@attribute k {+,'x y'} % c\n@attribute s string\n"
    "@data\n1.5,+,'it\\'s'\n?\t'x y'\tb, {2}\n{0 3, 2 c}\n4,+,d % c\n"
)
TABLE_TEXT = "name,x,y,ok,kind\n" + "".join(
    f"r{i},{i * 1.5},{i % 4},{i % 2 == 0},{'ab'[i % 2]}\n" for i in range(12)
)
RESULTS = {
    "r.json": '{"format":"subtui-clustering","version":1,"fingerprint":null,"unlabelled":[5],'
    '"spec":"a","clusters":[{"columns":["x"],"rows":[0,3],"name":"n"}]}',
    "r.txt": "Scheme: a\nSC_0: [1 0 1 ] #2 {0 3 }\nSC_1: [0 1 1 ] #1 {4 }\n",
    "r.true": "DIM=3;\n1 0 1 2 0 3\n0 1 1 1 4\n",
    "r.csv": "name,c\nr0,1\nr1,0|1\nr2,-1\nr3,\n",
    "elki/c.txt": "# Cluster: c\n# Cluster size: 2\n# Cluster Mean: 1,2,3\n"
    "# Subspace: Dimensions: [1, 2]\nID=1 0.0 0\nID=4 4.5 3\n",
}


def damaged(text, rng):
    for _ in range(rng.choice([1, 1, 2, 4, 9])):
        at, lines = rng.randrange(len(text) + 1), text.splitlines(keepends=True) or [""]
        match rng.randrange(5):
            case 0:
                text = text[:at] + text[at + rng.choice([1, 1, 3, 20, 999]) :]
            case 1:
                lines.insert(rng.randrange(len(lines) + 1), rng.choice(lines))
                text = "".join(lines)
            case 2:
                text = text.replace(rng.choice(PIECES), rng.choice(PIECES))
            case _:
                text = text[:at] + rng.choice(PIECES) + text[at + rng.randrange(2) :]
    return text


def table_of(text, **options):
    return read_table(Source(Path("t"), text.encode()), ReadOptions(**options))


TABLE = table_of(TABLE_TEXT)


def read_whole(text, rng, _):
    choices = [{"header": rng.randrange(4)}, {"transpose": True}, {"decimal": ","}, {"sep": " "}]
    table = table_of(text, **rng.choice([{}, {}, {}, *choices]))
    assert {len(cells) for cells in original_cells(table.columns)} == {table.size}
    assert not any(np.isinf(column.values).any() for column in table.columns)


def read_filter(text, *_):
    with suppress(InputError):
        with_derived(TABLE, text)
    rows_where(TABLE, text)


def read_spec(text, *_):
    parse_spec(text, ALGORITHMS | SCORES, "unit")


def read_result(text, rng, folder):
    name = max(RESULTS, key=lambda each: len(set(RESULTS[each].split()) & set(text.split())))
    name = "r.json" if "{" in text[:3] else name
    (folder / "elki").mkdir(exist_ok=True)
    (folder / name).write_text(text)
    write_results(read_results(folder / name.partition("/")[0], TABLE), TABLE, folder / "o.csv")


PARSERS = {
    "layout": (
        read_whole,
        [SHEET, SHEET.replace(",", "  "), TABLE_TEXT, '{"a":1,"b":{"c":"x"}}\n' * 3],
    ),
    "numbers": (read_whole, [NUMBERS]),
    "arff": (read_whole, [ARFF]),
    "filters": (
        read_filter,
        ["x > 2 * y and not (kind in (a, 'b') or `name` ~ r1) or ok = true", "c = log(x) / -y ^ 2"],
    ),
    "specs": (
        read_spec,
        ["clique:xi=10,tau=0.1", "subclu:eps=3,minpts=8,border=true", "surfing:k=5"],
    ),
    "results": (read_result, list(RESULTS.values())),
}


def try_one(parser, seed, folder):
    rng = random.Random(seed)
    read, examples = PARSERS[parser]
    with suppress(InputError), warnings.catch_warnings(action="error"):
        read(damaged(rng.choice(examples), rng), rng, folder)


def main(seconds, *parsers):
    for parser in parsers or PARSERS:
        faults, deadline = {}, time.process_time() + float(seconds)
        with tempfile.TemporaryDirectory() as folder:
            for seed in count():
                if time.process_time() > deadline:
                    break
                try:
                    try_one(parser, seed, Path(folder))
                except Exception as error:
                    frames = traceback.extract_tb(error.__traceback__)
                    place = [each for each in frames if "/subtui/" in each.filename][-1:] or frames
                    faults.setdefault(f"{place[-1].filename}:{place[-1].lineno}", (seed, error))
        print(f"{parser}: {seed:,} inputs, {len(faults)} faults", flush=True)
        for place, (seed, error) in faults.items():
            print(f"  {place}, seed {seed}: {error!r:.150}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The real program on a pseudo-terminal, beside bare Textual applications."""

import compileall
import json
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from rich.color import ColorSystem
from sklearn.manifold import MDS

import subtui
from benchmarks.measuring import SUBTUI, best_of, heading, process, row, spell, times
from benchmarks.tables import FOLDER, path_of
from subtui.evaluation.sets import Sets, jaccard
from subtui.geometry import mds
from subtui.views.cluster_maps import LANDMARKS
from tests.driver import Driver
from tests.terminal import Terminal

SIZE = 160, 48
_EMPTY = """from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("starting")
Empty().run()"""
_REPAINT = """import sys
from rich.text import Text
from textual.app import App
from textual.widgets import Static
screen = Text.from_ansi(open(sys.argv[1]).read(), no_wrap=True)
class Bare(App):
    def compose(self): yield Static(screen)
    def on_key(self): self.query_one(Static).update(screen)
Bare().run()"""


def terminal(*command, **environment):
    return Terminal(command, SIZE, XDG_STATE_HOME=tempfile.mkdtemp(dir=FOLDER), **environment)


def settle(own, quiet=0.8):
    while own.read(quiet):
        pass


def latency(own, keys, count=40):
    """The 95th percentile from a key to the last byte of its frame, and the bytes a key."""
    seconds, before = [], len(own.output)
    for key in islice(cycle(keys), count):
        began = time.perf_counter()
        own.send(key)
        if own.read(2):
            ended = time.perf_counter()
            while own.read(0.012):
                ended = time.perf_counter()
            seconds.append(ended - began)
        settle(own, 0.1)
    return np.quantile(seconds, 0.95), (len(own.output) - before) // count


def status(own, field):
    lines = Path(f"/proc/{own.process.pid}/status").read_text().splitlines()
    return int(next(line for line in lines if line.startswith(field)).split()[1])


def cpu_ticks(own):
    return sum(map(int, Path(f"/proc/{own.process.pid}/stat").read_text().split()[13:15]))


def bare_repaint():
    """Of the Groups view on foods."""
    driver = Driver("foods", SIZE, tab="groups")
    lines = [
        "".join(style.render(text, color_system=ColorSystem.TRUECOLOR) for text, style, _ in strip)
        for strip in driver.strips
    ]
    driver.close()
    (path := FOLDER / "screen.txt").write_text("\n".join(lines))
    with terminal(sys.executable, "-c", _REPAINT, path) as bare:
        bare.expect("Groups")
        settle(bare)
        return latency(bare, "l")[0]


def many_clusters(rows, columns, count):
    rng, path = np.random.default_rng(0), FOLDER / f"{count}-clusters-{rows}.json"
    starts, sizes = rng.integers(rows, size=count), rng.geometric(50 / rows, count) + 5
    clusters = [
        {
            "columns": [f"c{j}" for j in rng.permutation(columns)[: rng.integers(1, 6)]],
            "rows": np.unique((start + rng.integers(2 * size, size=size)) % rows).tolist(),
        }
        for start, size in zip(starts, sizes, strict=True)
    ]
    path.write_text(json.dumps({"format": "subtui-clustering", "version": 1, "clusters": clusters}))
    return path


EXPLORING = {  # the keys that lead there, and those that are timed in turn
    "alternatives: next cluster": ("1", "jk"),
    "alternatives: select": ("1", " "),
    "profile: next marker": ("02", "jk"),
    "groups: move": ("4", "lh"),
    "ranking: scroll": ("4", "JK"),
    "map: move": ("4", "lh"),
    "inspect: move": ("3", "lh"),
    "inspect: select": ("3n", " "),
    "groups: recolour": ("0 44", "uU"),
    "data: scroll": ("06", "J"),
}
JUDGING = {
    "results: move": ("5", "lh"),
    "clusters: move": ("5", "lh"),
    "clusters: brush": ("h", " "),
    "coverage: filter": ("5", " "),
    "dna: next": ("5", "nN"),
}


def keys():
    bare = bare_repaint()
    heading(
        f"Keys at 160×48; a bare Textual repaint takes {spell(bare)}",
        "table",
        "key",
        "first paint",
        "95th percentile",
        "of a repaint",
        "bytes",
    )
    peaks = {}
    judged = [path_of(5000, 20), "--result", many_clusters(5000, 20, 10_000), "--tab=data"]
    for name, arguments, actions in (
        ("foods", ["demo"], EXPLORING),
        ("1M × 50", [path_of(1_000_000, 50)], EXPLORING),
        ("10,000 clusters", judged, JUDGING),
    ):
        with terminal(SUBTUI, *arguments) as own:
            own.expect("searched" if actions is JUDGING else "groups by")
            settle(own, 1.5)
            for action, (first, repeated) in actions.items():
                began = time.perf_counter()
                own.send(first)
                settle(own, 2)
                painted, (seconds, size) = time.perf_counter() - began - 2, latency(own, repeated)
                row(
                    name, action, spell(painted), spell(seconds), times(seconds / bare), f"{size:,}"
                )
            settle(own)
            ticks = cpu_ticks(own)
            sent = own.read(5)
            peaks[name] = status(own, "VmHWM") // 1024, len(sent), cpu_ticks(own) - ticks
    heading("Memory, and five idle seconds", "table", "peak", "bytes sent", "CPU ticks")
    for name, (peak, *idle) in peaks.items():
        row(name, f"{peak:,} MB", *idle)


def starting():
    def until(text, *command, **environment):
        with terminal(*command, **environment) as own:
            return own.expect(text)

    compileall.compile_dir(Path(subtui.__file__).parent, quiet=1)  # as pip does
    empty = min(until("starting", sys.executable, "-c", _EMPTY) for _ in range(5))
    heading(
        f"Start-up; T, an empty Textual app's first frame, is {spell(empty)}",
        "until",
        "time",
        "of T",
    )
    with tempfile.TemporaryDirectory() as fresh:
        seconds = {
            "--help ends": min(process(SUBTUI, "--help")[0] for _ in range(5)),
            "the names of the tabs": min(until("Alternatives", SUBTUI, "demo") for _ in range(5)),
            "the first plot of foods": min(until("⣿", SUBTUI, "demo") for _ in range(3)),
            "the same on the very first run": until("⣿", SUBTUI, "demo", NUMBA_CACHE_DIR=fresh),
        }
    for name, each in seconds.items():
        row(name, spell(each), times(each / empty))


def layout():
    clusters = json.loads(many_clusters(5000, 20, 1000).read_text())["clusters"]
    sets = Sets([np.array(each["rows"]) for each in clusters], 5000)
    distances, found = 1 - jaccard(sets.common(sets), sets.sizes, sets.sizes), {}
    peer = MDS(metric="precomputed", n_init=1, init="classical_mds")
    ways = {
        "own": lambda: mds.lay_out(1000, lambda _, others: distances[:, others], LANDMARKS)[0],
        "peer": lambda: peer.fit_transform(distances).T,
    }
    seconds = {name: best_of(lambda name=name: found.update({name: ways[name]()})) for name in ways}
    stress = {name: mds.stress(distances, each, each)[0] for name, each in found.items()}
    heading(
        "The layout of 1,000 clusters",
        "subtui",
        "scikit-learn's MDS",
        "ratio",
        "stress",
        "its stress",
    )
    row(
        *map(spell, seconds.values()),
        times(seconds["peer"] / seconds["own"]),
        *(f"{each:.3f}" for each in stress.values()),
    )


def main():
    starting()
    keys()
    layout()

"""Every key, as data. The footer, the help, the palette and the docs are made from this."""

from collections.abc import Mapping
from typing import NamedTuple

from subtui.model.errors import unknown


class Key(NamedTuple):
    """`do_<action>` is looked for on the tab, then on the shell. `hint` is the footer's word."""

    action: str
    keys: tuple[str, ...]
    help: str
    hint: str = ""


Keymap = Mapping[str, list[Key]]
"""By tab, or by one of the sections that hold on every tab."""

EVERYWHERE = ("moving", "rows", "program")
TABS = {
    "groups": "1",
    "ranking": "2",
    "map": "3",
    "inspect": "4",
    "alternatives": "5",
    "results": "6",
    "clusters": "7",
    "coverage": "8",
    "dna": "9",
    "data": "0",
}


def _keys(*rows: tuple[str, ...]) -> list[Key]:
    return [Key(action, tuple(keys.split()), *words) for action, keys, *words in rows]


_STUDYING = (
    ("previous", "[", "the previous result"),
    ("next", "]", "the next result", "result"),
    ("unfilter", "F", "remove one filter", "unfilter"),
    ("clear", "x", "let go of the chosen clusters and the selected rows", "clear"),
    ("inspect", "i", "open the cluster in Inspect, with its rows selected", "inspect"),
)

KEYMAP: Keymap = {
    "groups": _keys(
        ("fewer", "[", "fewer groups", "fewer"),
        ("more", "]", "more groups", "more"),
        ("enter", "enter", "show the group's members; on a member, inspect it", "members"),
        ("toggle", "space", "expand the group in place, or fold it", "expand"),
        ("tree", "t", "show or hide the dendrogram", "tree"),
        ("similarity", "s", "change the similarity or its k, without a new search", "similarity"),
    ),
    "ranking": _keys(
        ("filter", "/", "filter by columns held or lacking, as in: fat, -water", "filter"),
        ("order", "o", "order by score, size, group, marks or difference", "order"),
        ("layout", "w", "thumbnails or a list", "list"),
        ("representatives", "r", "only the groups' representatives", "representatives"),
        ("threshold", "t", "only scores above a threshold", "threshold"),
    ),
    "map": _keys(
        ("enter", "enter", "show the focused subspace beside a related one", "compare"),
        ("toggle", "space", "centre the map on the listed subspace", "go to"),
    ),
    "inspect": _keys(
        (
            "toggle",
            "space",
            "select the blob under the cursor; on an axis, start or end a range",
            "blob",
        ),
        ("next_blob", "n", "jump to the next blob", "next"),
        ("previous_blob", "N", "jump to the previous blob"),
        ("box", "b", "start a box, or select what is in it", "box"),
        ("lasso", "o", "add a corner to the lasso", "lasso"),
        ("enter", "enter", "select what is in the box or lasso", "select"),
        ("previous", "[", "the previous subspace in the ranking"),
        ("next", "]", "the next subspace in the ranking"),
        ("method", "p", "project by MDS, PCA or t-SNE"),
        ("stress", "s", "colour the points by their stress"),
        ("edit", "w", "add or drop columns, or build a new subspace", "columns"),
        ("merge", "&", "merge with another subspace"),
        ("pin", "*", "pin this subspace among the others, or unpin it"),
        ("cluster", "C", "cluster this subspace, by HDBSCAN, k-means or a mixture", "cluster"),
        ("residents", "r", "list the clusters that live in this subspace or near it"),
    ),
    "alternatives": _keys(
        (
            "enter",
            "enter",
            "go to the clusters; there, select a cluster's or a cell's rows",
            "select",
        ),
        ("toggle", "space", "add those rows to the selection, or take them out"),
        ("compare", "w", "cross it with another alternative or a label", "compare"),
        ("adopt", "A", "make its clusters the marks, to correct them by hand", "adopt"),
        ("unlike", "n", "look again, past a known grouping", "unlike"),
    ),
    "results": _keys(
        ("run", "r", "run an algorithm, or a sweep such as 5/10/20", "run"),
        ("import", "I", "import a result from a file, a folder or a column", "import"),
        ("truth", "t", "name the truth: a file or a column", "truth"),
        ("order", "o", "sort by a figure, which a sweep is then plotted by", "sort"),
        ("toggle", "space", "compare the other results with this one", "compare"),
        ("prune", "p", "prune: left and right set how much, enter keeps it", "prune"),
        ("enter", "enter", "open its clusters", "open"),
        ("adopt", "A", "make its clusters the marks"),
        ("remove", "X delete", "remove the result"),
    ),
    "clusters": _keys(
        ("toggle", "space", "choose the cluster, or all on its spot; again lets go", "choose"),
        ("next_here", "n", "step through the clusters on this spot", "next here"),
        ("box", "b", "start a box, or choose what is in it", "box"),
        ("lasso", "o", "add a corner to the lasso", "lasso"),
        (
            "enter",
            "enter",
            "end the box or lasso; choose a diagnosis's clusters; else open DNA",
            "DNA",
        ),
        ("reproject", "r", "lay out the chosen clusters alone, or all again", "reproject"),
        ("distance", "w", "Jaccard, overlap or topological distance", "distance"),
        ("glyphs", "p", "glyph size by members or by dimensions"),
        ("overlay", "t", "lay the truth's clusters over the maps", "truth"),
        ("order", "s", "sort the list", "sort"),
        *_STUDYING,
    ),
    "coverage": _keys(
        ("toggle", "space", "filter by the bar, or stop doing so", "filter"),
        ("enter", "enter", "open the bar's rows, column or clusters in DNA", "DNA"),
        *_STUDYING,
    ),
    "dna": _keys(
        ("next_here", "n", "the next cluster", "next"),
        ("previous_here", "N", "the previous cluster"),
        ("toggle", "space", "choose the cluster or let it go; on an axis, brush a range", "choose"),
        ("alike", "r", "choose the cluster and the three most like it", "alike"),
        *_STUDYING,
    ),
    "data": _keys(
        ("role", "r", "change the column's role, and search again", "role"),
        ("preparation", "p", "change the column's preparation, and search again", "prepare"),
        ("notes", "n", "notes on how the file was read and searched", "notes"),
        ("only_selected", "s", "list all rows, or only the selected", "selected only"),
        ("toggle", "space", "select or unselect the row", "select"),
        ("enter", "enter", "inspect the column; or show all of a row's cells", "open"),
    ),
    "moving": _keys(
        ("left", "h left", "move left", "fewer"),
        ("down", "j down", "move down"),
        ("up", "k up", "move up"),
        ("right", "l right", "move right", "more"),
        ("far_left", "H", "move far left, or pan"),
        ("far_down", "J pagedown", "move far down, or pan"),
        ("far_up", "K pageup", "move far up, or pan"),
        ("far_right", "L", "move far right, or pan"),
        ("first", "g home", "go to the first"),
        ("last", "G end", "go to the last"),
        ("next_pane", "tab", "the next pane", "pane"),
        ("previous_pane", "shift+tab", "the previous pane"),
        ("maximise", "z", "maximise the pane, or restore it", "maximise"),
        ("zoom_in", "+ =", "zoom in", "zoom"),
        ("zoom_out", "-", "zoom out"),
        ("inspect", "i", "open what is in focus in Inspect", "inspect"),
        ("enter", "enter", "go in", "open"),
        ("back", "escape", "go back; with nowhere to go, stop the running job", "back"),
    ),
    "rows": _keys(
        ("colour", "c", "colour the rows by the marks, a column or a clustering", "colour"),
        ("select_value", "v", "select the rows with a label's value"),
        ("filter", "/", "select rows by a filter, as in: fat > 10 and group = Sweets", "filter"),
        ("find", "f", "find a row by its name, and select it"),
        ("mode", "a", "new selections replace, add or subtract"),
        ("invert", "~", "invert the selection"),
        ("clear", "x", "clear the selection", "clear"),
        ("mark", "m", "mark the selection as a named class", "mark"),
        ("unmark", "M", "remove marks"),
        ("undo", "u", "undo a selection, a mark, a drill or any other change"),
        ("redo", "U ctrl+r", "redo it"),
        ("drill_in", "d", "search again within the selected rows", "drill"),
        ("drill_out", "D", "search again without the selected rows"),
        ("step_back", "backspace", "step back to the rows before that"),
    ),
    "program": _keys(
        *((f"open_{name}", key, f"the {name} tab", name) for name, key in TABS.items()),
        ("score", "S", "search with another score"),
        ("extend", "B", "continue the search, with twice the budget", "search on"),
        ("export", "e", "export rows, labels, this plot or a report", "export"),
        ("save", "W ctrl+s", "save the workspace", "save"),
        ("restore", "R", "restore work that an earlier run left unsaved"),
        ("copy", "y", "copy what is in focus, through the terminal"),
        ("command", "!", "show and copy the command line that gives these results"),
        ("theme", "T", "the next theme"),
        ("help", "? f1", "how to read this screen, and its keys", "help"),
        ("palette", ": ctrl+p", "find a command by name"),
        ("quit", "q", "quit", "quit"),
        ("interrupt", "ctrl+c", "quit, with exit status 130"),
    ),
}

_SHOWN = {"escape": "esc", "left": "←", "right": "→", "up": "↑", "down": "↓"}


def shown(key: str) -> str:
    return _SHOWN.get(key, key)


def keys_for(keymap: Keymap, tab: str) -> dict[str, Key]:
    """By action; a tab's own entry stands in for the general one."""
    found: dict[str, Key] = {}
    for section in (tab, *EVERYWHERE):
        for key in keymap.get(section, []):
            found.setdefault(key.action, key)
    return found


def rebound(changes: Mapping[str, str]) -> Keymap:
    """The keymap with other keys, separated by spaces, for some actions."""
    actions = {key.action for keys in KEYMAP.values() for key in keys}
    for action in changes.keys() - actions:
        raise unknown("action", action, sorted(actions))
    taken = {key for keys in changes.values() for key in keys.split()}

    def change(key: Key) -> Key:
        if key.action in changes:
            return key._replace(keys=tuple(changes[key.action].split()))
        return key._replace(keys=tuple(each for each in key.keys if each not in taken))

    return {section: list(map(change, keys)) for section, keys in KEYMAP.items()}

"""Every key, as data. The bindings, the footer, the help, the palette and the docs come from this.

A key has one meaning in the whole program. An action without a key is in the palette alone.
"""

from collections.abc import Mapping
from typing import NamedTuple

from subtui.model.errors import unknown


class Key(NamedTuple):
    """It calls the method `action_<action>`. `hint` is its word in the footer."""

    action: str
    keys: tuple[str, ...]
    help: str
    hint: str = ""


type Keymap = Mapping[str, list[Key]]
"""By view, or by one of the sections that hold in every view."""

EVERYWHERE = ("moving", "rows", "groupings", "program")
TABS = {
    "alternatives": ("alternatives",),
    "profile": ("profile",),
    "inspect": ("inspect",),
    "subspaces": ("groups", "ranking", "map"),
    "quality": ("results", "clusters", "coverage", "dna"),
    "data": ("data",),
}
VIEWS = {view: tab for tab, views in TABS.items() for view in views}


def title_of(name: str) -> str:
    return name.upper() if name == "dna" else name.capitalize()


def _keys(*rows: tuple[str, ...]) -> list[Key]:
    return [Key(action, tuple(keys.split()), *words) for action, keys, *words in rows]


_STUDYING = (
    ("previous", "<", "the previous clustering"),
    ("next", ">", "the next clustering", "next result"),
    ("unfilter", "F", "remove a filter of the clusters", "unfilter"),
)

KEYMAP: Keymap = {
    "alternatives": _keys(
        ("fewer", "[", "fewer, coarser groups", "fewer"),
        ("more", "]", "more, finer groups", "more"),
        ("enter", "enter", "show what marks the cluster", "profile"),
        ("toggle", "space", "select the cluster's rows, or unselect them", "select"),
        ("previous", "<", "the previous clustering"),
        ("next", ">", "the next clustering", "next"),
    ),
    "profile": _keys(
        ("enter", "enter", "plot the marker; in the cross-table, select the cell's rows", "plot"),
        ("toggle", "space", "select the cluster's rows, or unselect them", "select"),
        ("order", "o", "sort the markers", "sort"),
        ("against", "A", "compare with one cluster, or with the rest", "against"),
        ("within", "|", "compare only within the classes of a column", "within"),
        ("compare", "^", "cross it with another clustering", "cross"),
        ("previous", "<", "the previous clustering"),
        ("next", ">", "the next clustering", "next"),
    ),
    "inspect": _keys(
        ("scale_x", "X", "the scale across: linear, log or prepared", "log x"),
        ("scale_y", "Y", "the scale up: linear, log or prepared", "log y"),
        ("toggle", "space", "select the blob here; on an axis, start or end a range", "select"),
        ("next_blob", "n", "jump to the next blob", "next blob"),
        ("previous_blob", "N", "jump to the previous blob"),
        ("box", "b", "start a box, or select what is in it", "box"),
        ("lasso", "(", "add a corner to the lasso", "lasso"),
        ("enter", "enter", "select what is in the box or lasso; else show the row", "done"),
        ("previous", "<", "the previous subspace in the ranking"),
        ("next", ">", "the next subspace in the ranking"),
        ("edit", "w", "choose any number of columns", "columns"),
        ("method", "p", "project by MDS, PCA, UMAP or t-SNE", "projection"),
        ("pin", "*", "pin this subspace among the others, or unpin it"),
        ("join", "", "merge this subspace with another"),
        ("stress", "", "colour the points by their stress"),
        ("cluster", "", "cluster this subspace, by HDBSCAN, k-means or a mixture"),
        ("residents", "", "list the clusters that live in this subspace or near it"),
    ),
    "groups": _keys(
        ("fewer", "[", "fewer groups of subspaces", "fewer"),
        ("more", "]", "more groups of subspaces", "more"),
        ("enter", "enter", "show the group's members; on a member, inspect it", "members"),
        ("toggle", "space", "expand the group in place, or fold it", "expand"),
        ("tree", "t", "show or hide the tree of the groups", "tree"),
        ("similarity", "", "change the similarity or its k, without a new search"),
    ),
    "ranking": _keys(
        ("edit", "w", "choose columns to hold or lack, as in: fat, -water", "columns"),
        ("order", "o", "sort by score, size, group, marks or difference", "sort"),
        ("layout", "t", "show a table, or thumbnails", "table"),
        ("representatives", "", "only the groups' representatives"),
        ("threshold", "", "only scores above a threshold"),
    ),
    "map": _keys(
        ("enter", "enter", "show the subspace beside a related one", "compare"),
        ("toggle", "space", "centre the map on the listed subspace", "go to"),
    ),
    "results": _keys(
        ("truth", "T", "name the truth: a column or a file", "truth"),
        ("order", "o", "sort by the figure under the cursor", "sort"),
        ("toggle", "space", "compare the other results with this one", "compare"),
        ("prune", "%", "prune: left and right set how much, enter keeps it", "prune"),
        ("enter", "enter", "open its clusters", "open"),
    ),
    "clusters": _keys(
        ("toggle", "space", "choose the cluster, or all on its spot; again lets go", "choose"),
        ("next_here", "n", "step through the clusters on this spot", "next here"),
        ("box", "b", "start a box, or choose what is in it", "box"),
        ("lasso", "(", "add a corner to the lasso", "lasso"),
        ("enter", "enter", "end the box or lasso; choose a diagnosis's clusters; else DNA", "DNA"),
        ("reproject", '"', "lay out only the chosen clusters, or all again", "only chosen"),
        ("overlay", "T", "lay the truth's clusters over the maps", "truth"),
        ("order", "o", "sort the list", "sort"),
        ("distance", "", "Jaccard, overlap or topological distance"),
        ("glyphs", "", "glyph size by members or by dimensions"),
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
        ("alike", ".", "choose the cluster and the three most like it", "alike"),
        *_STUDYING,
    ),
    "data": _keys(
        ("enter", "enter", "plot or change the column; show the row; plot the outlier", "open"),
        ("order", "o", "sort the rows by this column: down, up, or not at all", "sort"),
        ("only_selected", '"', "list only the selected rows, or all again", "only selected"),
        ("toggle", "space", "select or unselect the row", "select"),
        ("role", "", "change the column's role, and search again"),
        ("preparation", "", "change the column's preparation, and search again"),
        ("notes", "", "notes on how the file was read and searched"),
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
        ("zoom_in", "+", "zoom in", "zoom"),
        ("zoom_out", "-", "zoom out"),
        ("inspect", "i", "open what is in focus in Inspect", "inspect"),
        ("enter", "enter", "go in", "open"),
        ("back", "escape", "go back; with nowhere to go, stop the running job", "back"),
    ),
    "rows": _keys(
        ("x", "x", "plot a column across", "across"),
        ("y", "y", "plot a column up", "up"),
        ("colour", "c", "colour the rows by a column, a clustering or the marks", "colour"),
        ("derive", "=", "derive a column, as in: colour = B - V", "new column"),
        ("outliers", "O", "list the oddest rows, and why they are odd", "outliers"),
        ("select_value", "v", "select the rows with a label's value"),
        ("filter", "/", "select rows by a filter, as in: fat > 10 and group = Sweets", "select"),
        ("find", "f", "find a row by its name, and select it", "find"),
        ("mode", "V", "new selections replace, add or subtract", "mode"),
        ("invert", "~", "invert the selection"),
        ("clear", "0", "clear the selection, and let go of chosen clusters", "clear"),
        ("mark", "m", "mark the selection as a named class", "mark"),
        ("unmark", "M", "remove marks"),
        ("drill_in", "d", "drill: search again within the selected rows", "drill"),
        ("drill_out", "D", "drill: search again without the selected rows"),
        ("step_back", "backspace", "lift the latest drill, number of groups, unlike or filter"),
    ),
    "groupings": _keys(
        ("count", "#", "ask for a number of groups", "how many"),
        ("rename", "r", "rename the cluster", "rename"),
        ("merge", "&", "merge the cluster with another", "merge"),
        ("split", "s", "split the cluster, by discovery inside it", "split"),
        ("move", "@", "move the selected rows into a cluster", "move to"),
        ("unlike", "P", "look past a known grouping, for unlike ones", "look past"),
        ("run", "a", "run an algorithm, or a sweep such as 5/10/20", "algorithm"),
        ("import", "I", "import a result from a file, a folder or a column", "import"),
        ("remove", "delete", "remove the result"),
        ("adopt", "", "adopt: make its clusters the marks"),
    ),
    "program": _keys(
        *(
            (f"open_{tab}", str(i), f"the {title_of(tab)} tab", tab)
            for i, tab in enumerate(TABS, 1)
        ),
        *((f"open_{view}", "", f"the {title_of(view)} view") for view in VIEWS if view not in TABS),
        ("undo", "u", "undo a correction, a selection, a drill or any other change", "undo"),
        ("redo", "U ctrl+r", "redo it"),
        ("score", "S", "search subspaces with another score"),
        ("extend", "B", "continue the search, with twice the budget", "search on"),
        ("export", "e", "export labels, markers, this plot or a report", "export"),
        ("save", "W ctrl+s", "save the workspace", "save"),
        ("restore", "R", "restore work that an earlier run left unsaved"),
        ("copy", "C", "copy what is in focus, through the terminal"),
        ("command", "!", "show and copy the command line that gives these results"),
        ("theme", "", "change the theme"),
        ("help", "? f1", "how to read this screen, and its keys", "help"),
        ("palette", ": ctrl+p", "find a command by name", "commands"),
        ("quit", "q", "quit", "quit"),
    ),
    "terminal": _keys(
        ("interrupt", "ctrl+c", "quit, with exit status 130"),
        ("suspend_process", "ctrl+z", "suspend; the shell's fg brings it back"),
    ),
}

_SHOWN = {"escape": "esc", "left": "←", "right": "→", "up": "↑", "down": "↓"}


def shown(key: str) -> str:
    return _SHOWN.get(key, key)


def keys_for(keymap: Keymap, view: str) -> dict[str, Key]:
    """By action. A view may say more exactly what a general action does there."""
    found: dict[str, Key] = {}
    for section in (view, *EVERYWHERE):
        for key in keymap[section]:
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

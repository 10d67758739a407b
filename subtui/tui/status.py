"""The lines under a view: the legend, the status, and which hints the footer has room for."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from subtui.model.text import count, number
from subtui.tui.keymap import Key, shown
from subtui.tui.lines import Line, Span, cut, width_of
from subtui.tui.pens import Pens
from subtui.views.ink import Colouring
from subtui.workspace.selection import Mode
from subtui.workspace.state import Workspace

if TYPE_CHECKING:
    from subtui.tui.desk import Desk

_SHORTEST_NAME = 9  # in a legend; with less room, some entries are only counted
_MORE = " +99"


def legend(colouring: Colouring, pens: Pens, width: int) -> Line:
    names, line = colouring.names, [(f"{cut(colouring.title, width // 4)}:", pens.dim)]
    width -= width_of(line[0][0])
    if colouring.edges and sum(width_of(name) + 3 for name in names) > width:
        return [*line, *_ramp(colouring, pens)]
    lengths = sorted(map(width_of, names))
    room = _SHORTEST_NAME
    while room < max(lengths, default=0) and sum(min(n, room + 1) + 3 for n in lengths) <= width:
        room += 1
    for i, (name, colour) in enumerate(zip(names, colouring.colours, strict=False)):
        entry = f" {pens.key(colour)} {cut(name, room)}"
        width -= width_of(entry)
        if width < (len(_MORE) if i < len(names) - 1 else 0):
            return [*line, (f" +{len(names) - i}", pens.dim)]
        line.append((entry, pens.of(colour)))
    return line


def _ramp(colouring: Colouring, pens: Pens) -> Line:
    """Each colour stands between the values at which it starts and ends."""
    line = [(f" {number(colouring.edges[0], 2)}", pens.text)]
    for colour, edge in zip(colouring.colours, colouring.edges[1:], strict=True):
        line += [(f" {pens.key(colour)}", pens.of(colour)), (f" {number(edge, 2)}", pens.text)]
    return line


def constraints(workspace: Workspace) -> list[str]:
    """What narrows the analysis, in the order in which it is lifted."""
    settings, where = workspace.settings, workspace.origin.read.where
    found = [f"drill {stage.description}" for stage in workspace.stages[:0:-1]]
    if settings.clusters:
        found.append(f"{settings.clusters} groups asked")
    if settings.unlike:
        found.append(f"unlike {settings.unlike}")
    if where and workspace.whole.table.kept is not None:
        found.append(f"where {where}")
    return found


def facts(desk: Desk, pens: Pens, width: int) -> Line:
    workspace = desk.workspace
    table, mode = workspace.table, workspace.view.mode
    narrowed = "" if table.kept is None else f" of {len(table.filled_rows):,}"
    limits = constraints(workspace)
    size = f"{len(table.rows):,}{narrowed} rows"
    if not limits:
        size += f" × {count(len(table.columns), 'column')}"
    if (sampled := len(workspace.prepared.at_hand)) < len(table.rows):
        size = f"{len(table.rows):,}{narrowed} rows, seen in a sample of {sampled:,}"
    parts: list[Span] = [(f"{cut(table.name, width // 4)}  {size}", pens.dim)]
    if limits:
        lift = f" ({desk.key_for('step_back')} lifts)"
        room = max(12, width - width_of(parts[0][0] + lift) - 3) // len(limits) - 2
        parts.append((", ".join(cut(each, max(room, 6)) for each in limits) + lift, pens.share))
    if workspace.selection.count or mode is not Mode.REPLACE:
        how = "" if mode is Mode.REPLACE else f" ({mode})"
        parts.append((f"{workspace.selection.count:,} selected{how}", pens.selected))
    parts += [(f"{job.progress}…", pens.accent) for job in desk.session.background.running.values()]
    if desk.keeper.offers:
        parts.append((f"{desk.key_for('restore')} restores earlier work", pens.share))
    return [
        span for i, part in enumerate(parts) for span in ((" │ " if i else "", pens.line), part)
    ]


def fitting_hints(wanted: Sequence[str], keys: Mapping[str, Key], width: int) -> set[str]:
    """Help, and as many of the others as fit."""
    fitting = set()
    for action in "help", *wanted:
        if key := next(iter(keys[action].keys), ""):
            width -= len(shown(key)) + len(keys[action].hint) + 3
            if width >= -2:
                fitting.add(action)
    return fitting

"""The lines around a tab: the tab bar, the legend, the status and the footer. And the help."""

import inspect
from collections.abc import Callable, Iterable
from functools import partial

from subtui.model.text import count
from subtui.tui.canvas import Canvas, Line, Span, fit, width_of
from subtui.tui.keymap import EVERYWHERE, TABS, Key, Keymap, keys_for, shown
from subtui.tui.tab import Tab
from subtui.tui.theme import BOLD, REVERSE, letter
from subtui.tui.widgets.details import heading
from subtui.tui.widgets.lister import hanging, paragraph
from subtui.views.ink import Colouring
from subtui.workspace.selection import Mode
from subtui.workspace.session import Session
from subtui.workspace.workbench import SEARCHING, Workbench

_SHORT = {"alternatives": "Alt", "results": "Res", "clusters": "Clu", "coverage": "Cov"}


def draw_tabs(canvas: Canvas, current: str, open_tab: Callable[[str], object]) -> None:
    full = {name: name.upper() if name == "dna" else name.capitalize() for name in TABS}
    short = full | _SHORT | {current: full[current]}
    bare = {name: full[name] if name == current else "" for name in TABS}
    for titles, gap in (
        (full, " "),
        (short, " "),
        (short, ""),
        (full | _SHORT, ""),
        (bare, " "),
        (bare, ""),
    ):
        labels = {
            name: f" {key} {titles[name]}".rstrip() + (" " if name == current else gap)
            for name, key in TABS.items()
        }
        if sum(map(len, labels.values())) <= canvas.width:
            break
    x = 0
    for name, label in labels.items():
        pen = canvas.theme.accent | REVERSE | BOLD if name == current else canvas.theme.dim
        canvas.part(x, 0, len(label)).on_click(partial(open_tab, name))
        x = canvas.text(x, 0, label[: max(0, canvas.width - x)], pen)


def draw_legend(canvas: Canvas, colouring: Colouring) -> None:
    theme, names = canvas.theme, colouring.names
    x = canvas.text(1, 0, fit(colouring.title, 24).rstrip() + ":", theme.dim)
    room = max(9, (canvas.width - x) // len(names) - 3)
    for i, name in enumerate(names):
        colour = colouring.colours[i]
        entry = f" {letter(colour).lower() if theme.mono else '■'} {fit(name, room).rstrip()}"
        room_for_count = 4 if i < len(names) - 1 else 0
        if x + width_of(entry) > canvas.width - room_for_count:
            canvas.text(x, 0, f" +{len(names) - i}", theme.dim)
            return
        x = canvas.text(x, 0, entry, theme.of(colour))


def draw_status(canvas: Canvas, session: Session, bench: Workbench | None, offer: bool) -> None:
    theme = canvas.theme
    if session.message:
        canvas.text(1, 0, session.message, theme.share | BOLD)
        return
    parts = _facts(bench, canvas) if bench else []
    parts += [(f"{job.progress}…", theme.accent) for job in session.background.running.values()]
    if offer:
        parts.append(("R restores earlier work", theme.share))
    x = 1
    for i, (text, pen) in enumerate(parts):
        if i:
            x = canvas.text(x, 0, " │ ", theme.line)
        x = canvas.text(x, 0, text, pen)


def _facts(bench: Workbench, canvas: Canvas) -> list[Span]:
    workspace, theme = bench.workspace, canvas.theme
    table, stage, mode = workspace.table, workspace.stage, workspace.view.mode
    name = fit(table.name, canvas.width // 5).rstrip()
    narrowed = "" if table.kept is None else f" of {len(table.filled_rows):,}"
    size = f"{len(table.rows):,}{narrowed} × {len(table.features or table.texts):,}"
    facts = [(f"{name}  {size}", theme.dim)]
    if drills := workspace.stages[1:]:
        facts.append((", ".join(drill.description for drill in drills), theme.accent))
    if workspace.selection.count or mode is not Mode.REPLACE:
        how = "" if mode is Mode.REPLACE else f" ({mode})"
        facts.append((f"{workspace.selection.count:,} selected{how}", theme.selected))
    if stage.hierarchy and not bench.is_running(SEARCHING):
        found = count(len(stage.hierarchy.found), "subspace")
        stopped = "" if stage.searched else ", stopped early"
        facts.append((f"{found} in {count(len(stage.groups), 'group')}{stopped}", theme.dim))
    return facts


def draw_footer(
    canvas: Canvas, keys: Iterable[Key], last: Key, act: Callable[[str], object]
) -> None:
    def hint(key: Key, x: int, limit: int) -> int:
        label, word = shown(key.keys[0]) if key.keys else ":", key.hint or key.action
        end = x + len(label) + len(word) + 1
        if end <= limit:
            canvas.line(x, 0, [(label, canvas.theme.accent | BOLD), (f" {word}", canvas.theme.dim)])
            canvas.part(x, 0, end - x).on_click(partial(act, key.action))
        return end + 2

    x = 1
    for key in keys:
        x = hint(key, x, canvas.width - 9)
    hint(last, max(0, canvas.width - 7), canvas.width)


def help_lines(
    tab: Tab, keymap: Keymap, works: Callable[[str], object], canvas: Canvas
) -> list[Line]:
    theme, lines, keys = canvas.theme, list[Line](), keys_for(keymap, tab.name)
    for text in (inspect.getdoc(tab) or "").split("\n\n"):
        lines += [*paragraph(" ".join(text.split()), canvas.width, theme.text), []]
    for section in (tab.name, *EVERYWHERE):
        lines.append(heading("This tab" if section == tab.name else section.capitalize(), theme))
        for key in keymap[section]:
            if keys[key.action] is key and works(key.action):
                lead = fit(" ".join(map(shown, key.keys)), 12), theme.text | BOLD
                lines += hanging(lead, key.help, canvas.width, theme.dim)
    return lines

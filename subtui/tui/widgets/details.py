"""What sets some rows apart, in words."""

from collections.abc import Sequence

from subtui.discovery.contrast import Contrast, Enrichment
from subtui.model.table import Table
from subtui.model.text import span
from subtui.tui.canvas import Canvas, Line, fit, width_of
from subtui.tui.theme import BOLD, Theme


def heading(text: str, theme: Theme) -> Line:
    return [(text, theme.accent | BOLD)]


def enrichment_lines(table: Table, found: Sequence[Enrichment], canvas: Canvas) -> list[Line]:
    theme, lines = canvas.theme, list[Line]()
    for each in found:
        named = len(each.value) < 8 or canvas.width > 50
        value = f"{table.columns[each.column].name} = {each.value}" if named else each.value
        lines.append(
            [
                (f"{each.inside:>4.0%} ", theme.text),
                (fit(value, canvas.width - 11), theme.text),
                (f"({each.outside:.0%})".rjust(6), theme.dim),
            ]
        )
    return lines


def contrast_lines(table: Table, found: Contrast, canvas: Canvas) -> list[Line]:
    """As many differing columns as leave room for the labels and the typical rows."""
    theme, small = canvas.theme, canvas.height < 24
    labels = enrichment_lines(table, found.enrichments[: 3 if small else 6], canvas)
    typical: list[Line] = [
        [(table.row_name(row), theme.text)] for row in found.typical[: 3 if small else 5]
    ]
    below = [heading("Rich in (the rest)", theme), *labels] * bool(labels)
    below += [heading("Typical rows", theme), *typical]
    differences = found.differences[: max(4, min(14, canvas.height - len(below) - 1))]
    ranges = [(span(*each.inside), span(*each.outside)) for each in differences]
    inside, outside = (max((width_of(pair[i]) for pair in ranges), default=0) + 1 for i in (0, 1))
    inside, outside = max(inside, 6), max(outside, 6)
    room = max(6, min(24, canvas.width - 2 - inside - outside))
    lines: list[Line] = [
        [
            (fit("Differs in", room + 2), theme.accent | BOLD),
            (fit("these", inside, True) + fit("rest", outside, True), theme.dim),
        ]
    ]
    for each, (here, there) in zip(differences, ranges, strict=True):
        lines.append(
            [
                ("▲ " if each.higher else "▼ ", theme.text if each.gap > 0.4 else theme.line),
                (
                    fit(table.columns[each.column].name, room),
                    theme.text if each.gap > 0.4 else theme.dim,
                ),
                (fit(here, inside, True), theme.text),
                (fit(there, outside, True), theme.dim),
            ]
        )
    return lines * bool(differences) + below

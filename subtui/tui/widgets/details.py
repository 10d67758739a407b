"""What sets some rows apart, in words."""

from collections.abc import Sequence

from subtui.explain.contrast import Contrast, Difference, Enrichment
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
    below = [heading("Rich in (the rest)", theme), *labels] if labels else []
    below += [heading("Typical rows", theme), *typical]
    room = canvas.height - len(below) - 1
    return _difference_lines(table, found.differences, room, canvas) + below


def _difference_lines(
    table: Table, found: Sequence[Difference], room: int, canvas: Canvas
) -> list[Line]:
    """A line for each column; two if the pane is narrow."""
    theme, narrow = canvas.theme, canvas.width < 44
    found = found[: max(4, min(14, room // (1 + narrow)))]
    ranges = [(span(*each.inside), span(*each.outside)) for each in found]
    inside, outside = (max([5, *(width_of(pair[i]) for pair in ranges)]) + 2 for i in (0, 1))
    width = canvas.width if narrow else min(26, canvas.width - inside - outside)
    title = "Differs in (the rest)" if narrow else fit("Differs in", width)
    columns = "" if narrow else fit("these", inside, True) + fit("rest", outside, True)
    lines: list[Line] = [[*heading(title, theme), (columns, theme.dim)]] if found else []
    for each, (here, there) in zip(found, ranges, strict=True):
        name = f"{'▲' if each.higher else '▼'} {table.columns[each.column].name}"
        lead = fit(name, width), theme.text if each.gap > 0.4 else theme.dim
        if narrow:
            lines += [[lead], [(f"  {here}", theme.text | BOLD), (f" ({there})", theme.dim)]]
        else:
            lines.append(
                [
                    lead,
                    (fit(here, inside, True), theme.text),
                    (fit(there, outside, True), theme.dim),
                ]
            )
    return lines

"""What sets some rows apart, in words."""

from collections.abc import Sequence

from subtui.explain.contrast import Contrast, Difference, Enrichment
from subtui.model.table import Table
from subtui.model.text import span
from subtui.tui.lines import Line, fit, heading, width_of
from subtui.tui.pens import BOLD, Pens


def enrichment_lines(
    table: Table, found: Sequence[Enrichment], pens: Pens, width: int
) -> list[Line]:
    lines = list[Line]()
    for each in found:
        named = len(each.value) < 8 or width > 50
        value = f"{table.columns[each.column].name} = {each.value}" if named else each.value
        lines.append(
            [
                (f"{each.inside:>4.0%} ", pens.text),
                (fit(value, width - 11), pens.text),
                (f"({each.outside:.0%})".rjust(6), pens.dim),
            ]
        )
    return lines


def contrast_lines(
    table: Table, found: Contrast, pens: Pens, width: int, height: int
) -> list[Line]:
    """As many differing columns as leave room for the labels and the typical rows."""
    small = height < 24
    labels = enrichment_lines(table, found.enrichments[: 3 if small else 6], pens, width)
    typical: list[Line] = [
        [(table.row_name(row), pens.text)] for row in found.typical[: 3 if small else 5]
    ]
    below = [heading("Rich in (the rest)", pens), *labels] if labels else []
    below += [heading("Typical rows", pens), *typical]
    room = height - len(below) - 1
    return _difference_lines(table, found.differences, room, pens, width) + below


def _difference_lines(
    table: Table, found: Sequence[Difference], room: int, pens: Pens, width: int
) -> list[Line]:
    """A line for each column; two if the pane is narrow."""
    narrow = width < 44
    found = found[: max(4, min(14, room // (1 + narrow)))]
    ranges = [(span(*each.inside), span(*each.outside)) for each in found]
    inside, outside = (max([5, *(width_of(pair[i]) for pair in ranges)]) + 2 for i in (0, 1))
    width = width if narrow else min(26, width - inside - outside)
    title = "Differs in (the rest)" if narrow else fit("Differs in", width)
    columns = "" if narrow else fit("these", inside, True) + fit("rest", outside, True)
    lines: list[Line] = [[*heading(title, pens), (columns, pens.dim)]] if found else []
    for each, (here, there) in zip(found, ranges, strict=True):
        name = f"{'▲' if each.higher else '▼'} {table.columns[each.column].name}"
        lead = fit(name, width), pens.text if each.gap > 0.4 else pens.dim
        if narrow:
            lines += [[lead], [(f"  {here}", pens.text | BOLD), (f" ({there})", pens.dim)]]
        else:
            lines.append(
                [
                    lead,
                    (fit(here, inside, True), pens.text),
                    (fit(there, outside, True), pens.dim),
                ]
            )
    return lines

"""The dendrogram, lying on its side, with the cut that makes the groups."""

from subtui.subspaces.grouping import Hierarchy
from subtui.tui.pens import BOLD, REVERSE, letter
from subtui.tui.plots.canvas import Canvas
from subtui.views.dimensions import dendrogram


def draw_tree(canvas: Canvas, hierarchy: Hierarchy, groups: int, focused: int) -> None:
    """Branches that the next levels would split off are drawn faintly, right of the cut."""
    pens, heights, parents = canvas.pens, hierarchy.heights, hierarchy.births[1]
    count = min(len(parents), max(groups, min(canvas.height, 2 * groups + 2)))
    order, width = dendrogram(parents.tolist(), count), canvas.width - 4
    if width < 4:
        return
    top = max(0, min(order.index(focused) - canvas.height // 2, count - canvas.height))
    high, low = heights[min(1, count - 1)], heights[count - 1]
    spread = high - low if count > 2 and high > low else 0
    xs = [
        0,
        *(1 + int((width - 5) * (high - h) / spread) if spread else 1 for h in heights[1:count]),
    ]
    cut = xs[groups - 1] + 1
    xs = [x if group < groups else max(x + 1, cut + 1) for group, x in enumerate(xs)]
    line_of = {group: y - top for y, group in enumerate(order)}
    owner = list(range(count))
    for group in range(groups, count):
        owner[group] = owner[parents[group]]
    for y in range(min(canvas.height, count)):
        canvas.text(cut, y, "┃", pens.share)
    for group in range(count):
        y, pen = line_of[group], pens.of(owner[group])
        pen = pen if group < groups else pens.faded(pen, 0.5)
        canvas.text(xs[group], y, "─" * (width - xs[group]), pen)
        if group < groups:
            canvas.text(cut, y, "┼", pens.share)
            emphasis = BOLD | REVERSE if group == focused else BOLD
            canvas.text(width + 1, y, letter(group), pen | emphasis)
    for group in range(count - 1, 0, -1):
        x, start, end = xs[group], line_of[parents[group]], line_of[group]
        pen = pens.dim if group < groups else pens.faded(pens.of(owner[group]), 0.5)
        for y in range(max(start, 0), min(end + 1, canvas.height)):
            there = chr(canvas.chars[y, x])
            joined = "├" if there in "╰├┬─" else "│"
            canvas.text(
                x,
                y,
                ("├" if there in "╰├" else "┬") if y == start else "╰" if y == end else joined,
                pen,
            )

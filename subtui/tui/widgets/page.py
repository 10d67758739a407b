"""Lines of text that scroll."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from subtui.tui.lines import Line, as_text
from subtui.tui.widgets.pane import Pane


class Words(Static):
    """Text that is only laid out again when it has changed."""

    ALLOW_SELECT = False
    _lines: Sequence[Line] = ()

    def show(self, *lines: Line) -> None:
        if lines != self._lines:
            self._lines = lines
            self.update(as_text(lines), layout=self.styles.is_auto_height)


class Page(VerticalScroll, Pane, inherit_bindings=False):
    DEFAULT_CSS = (
        "Page Words { height: auto; padding-left: 1; text-wrap: nowrap; text-overflow: ellipsis; }"
    )

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._words = Words()

    def compose(self) -> ComposeResult:
        yield self._words

    @property
    def room(self) -> int:
        """The width of a line, beside the margin and a scrollbar."""
        return max(10, self.size.width - 2)

    def show(self, lines: Sequence[Line]) -> None:
        self._words.show(*lines)

    def move(self, across: int, down: int, far: bool = False) -> None:
        self.scroll_relative(y=down * (self.size.height - 1 if far else 1), animate=False)

"""What the panes have in common."""

from collections.abc import Callable

from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from subtui.model.text import printable
from subtui.tui.pens import PENS, Pens

FAR = 10**9  # steps that reach the end of anything


class Pane(Widget, can_focus=True, inherit_bindings=False):
    """It is shown things by its view, and has no keys: the view tells it to `move`."""

    DEFAULT_CLASSES = "pane"
    ALLOW_SELECT = False

    class Changed(Message):
        """Asks the screen to carry out the `action`, if any, and to show the state again."""

        def __init__(self, action: Callable[[], object] | None = None) -> None:
            super().__init__()
            self.action = action

    @property
    def pens(self) -> Pens:
        return PENS[self.app.theme]

    def tell[**Arguments](
        self, action: Callable[Arguments, object], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> None:
        self.post_message(self.Changed(lambda: action(*args, **kwargs)))

    def on_resize(self) -> None:
        self.post_message(self.Changed())

    def label(self, title: str, note: str = "") -> None:
        """Write on the top border, and on the bottom one."""
        if (title, note) != getattr(self, "_labels", None):
            self._labels = title, note
            self.border_title = Content(printable(title)) if title else None
            self.border_subtitle = Content(printable(note)) if note else None

    def move(self, across: int, down: int, far: bool = False) -> None:
        """Move its cursor, if it has one."""

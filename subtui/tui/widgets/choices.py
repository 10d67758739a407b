"""A short list to choose from."""

from collections.abc import Callable, Collection, Sequence

from textual.widgets import OptionList
from textual.widgets.option_list import Option

from subtui.tui.lines import Line, as_text
from subtui.tui.widgets.pane import Pane


class Choices(OptionList, Pane, inherit_bindings=False):
    """`on_pick` gets the number of the line that the user has moved to."""

    DEFAULT_CSS = "Choices { text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self, id: str, on_pick: Callable[[int], object]) -> None:
        super().__init__(id=id)
        self._picked = on_pick
        self._shown: Sequence[Line] = ()
        self._titles: Collection[int] = ()
        self._followed: object = None

    def show(self, lines: Sequence[Line], cursor: int | None, titles: Collection[int] = ()) -> None:
        """The lines that are `titles` cannot be chosen. The one in focus takes the cursor's pen."""
        marked = [
            line if i in titles else [("›" if i == cursor else " ", 0), *line]
            for i, line in enumerate(lines)
        ]
        if len(marked) != len(self._shown) or titles != self._titles:
            self.set_options(
                Option(as_text([line]), disabled=i in titles) for i, line in enumerate(marked)
            )
        else:
            for i, (line, before) in enumerate(zip(marked, self._shown, strict=True)):
                if line != before:
                    self.replace_option_prompt_at_index(i, as_text([line]))
        self._shown, self._titles = marked, titles
        self.highlighted = cursor
        if (followed := (cursor, self.size)) != self._followed:
            self._followed = followed
            self.call_after_refresh(self.scroll_to_highlight)

    def move(self, across: int, down: int, far: bool = False) -> None:
        usable = [i for i, option in enumerate(self.options) if not option.disabled]
        if usable and down:
            at = usable.index(self.highlighted) if self.highlighted in usable else -1
            at += down * (self.size.height if far else 1)
            self.highlighted = usable[max(0, min(at, len(usable) - 1))]
            self._picked(self.highlighted)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.tell(self._picked, event.option_index)

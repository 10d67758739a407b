"""A row of tabs."""

from collections.abc import Mapping
from dataclasses import dataclass

from textual import on
from textual.content import Content
from textual.message import Message
from textual.widgets import Tab, Tabs

from subtui.tui.keymap import TABS, Keymap, title_of


class TabBar(Tabs, can_focus=False):
    """A tab's id is its name. Keys never move along it, so it takes no focus."""

    @dataclass
    class Picked(Message):
        """Only a click sends this. `TabActivated` also follows when the program sets the tab."""

        name: str

    def __init__(self, titles: Mapping[str, str], id: str) -> None:
        super().__init__(*(Tab(Content(title), id=name) for name, title in titles.items()), id=id)

    @classmethod
    def of_tabs(cls, keymap: Keymap) -> TabBar:
        keys = {key.action: " ".join(key.keys[:1]) for key in keymap["program"]}
        return cls({tab: f"{keys[f'open_{tab}']} {title_of(tab)}".strip() for tab in TABS}, "tabs")

    @classmethod
    def of_views(cls, tab: str) -> TabBar:
        return cls({view: title_of(view) for view in TABS[tab]}, f"views-of-{tab}")

    @on(Tab.Clicked)
    def _tell(self, event: Tab.Clicked) -> None:
        self.post_message(self.Picked(str(event.tab.id)))

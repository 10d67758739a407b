"""What every view has in common."""

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Static

from subtui.model.arrays import Array
from subtui.model.table import Subspace
from subtui.model.text import inert, printable
from subtui.subspaces.grouping import Hierarchy
from subtui.tui.lines import Line
from subtui.tui.pens import PENS, Pens
from subtui.tui.widgets.page import Words
from subtui.tui.widgets.pane import FAR, Pane
from subtui.views.ink import Colouring, Ink
from subtui.views.plots import Plot, rows_plot
from subtui.workspace import edits
from subtui.workspace.scenery import Scenery
from subtui.workspace.selection import Mode
from subtui.workspace.state import Workspace
from subtui.workspace.workbench import SEARCHING, Needs, Workbench

if TYPE_CHECKING:
    from subtui.tui.screen import MainScreen

_COPIED = 100_000  # names; more than any terminal's clipboard takes
_WIDE, _TALL = 130, 36  # from which a view has room for all its panes
_NARROW, _SHORT = 70, 18  # under which it shows one at a time


class View(Container):
    """It shows the workspace, and sends the workbench commands. Its docstring is its help.

    `pane` is the id of the one in focus, and `panes` those that Tab steps through.
    """

    panes: ClassVar[tuple[str, ...]]
    has_plots: ClassVar[bool] = True
    is_detour: ClassVar[bool] = False  # whether other views lead here, and Esc back to them

    def __init__(self, desk: MainScreen, id: str) -> None:
        super().__init__(id=id)
        self.desk: MainScreen = desk
        self.bench: Workbench = desk.bench
        self.scenery: Scenery = desk.scenery
        self.pane, self.maximised = self.panes[0], False
        self.caption = Words(classes="caption")
        self._notice, self._said = Static(classes="notice", markup=False), ""
        self._hints: Collection[str] = ()

    def compose(self) -> ComposeResult:
        yield Vertical(*self.content(), id="content")
        yield self._notice

    # What a view provides.

    def content(self) -> ComposeResult:
        """Its panes, in their containers."""
        raise NotImplementedError

    def show(self) -> None:
        """Fill the panes from the workspace. This changes no state, and starts nothing."""
        raise NotImplementedError

    def hints(self) -> str:
        """The actions for the footer, the most wanted first."""
        raise NotImplementedError

    def needs(self) -> Needs:
        return Needs()

    def heading(self) -> Line:
        return []

    def colouring(self) -> Colouring | None:
        """What the legend should explain."""
        return None

    def plots(self) -> Sequence[Plot]:
        """What is on screen, for a figure. The memo waits for what this asks of it."""
        raise NotImplementedError

    def cluster_in_focus(self) -> int | None:
        """Among those of the clustering under study."""
        return None

    def text(self) -> str:
        """What is in focus, for the clipboard."""
        table, rows = self.workspace.table, self.workspace.selection.rows[:_COPIED].tolist()
        if rows:
            return "\n".join(inert(printable(table.row_name(row))) for row in rows)
        return ",".join(table.names(self.workspace.subspace or ()))

    def compared_with(self) -> tuple[int | None, str | None]:
        """The cluster that markers are against, and the column that they are within."""
        return None, None

    def show_column(self, position: int) -> None:
        """Bring a new column into sight."""
        self.bench.look(focus=(position,))
        self.desk.open_soon("inspect")

    def show_row(self, row: int) -> None:
        """Bring a row that was sought into sight, if it can."""

    def let_go(self) -> None:
        """Of whatever was chosen here besides rows."""

    def opened(self) -> None:
        """Called when it comes into view."""

    def back(self) -> bool:
        """Leave the innermost state, if there is one."""
        was, self.maximised = self.maximised, False
        return was

    def move(self, across: int, down: int, far: bool = False) -> None:
        self.pane_in_focus.move(across, down, far)

    def zoom(self, step: int) -> None:
        pass

    # What it can use.

    @property
    def workspace(self) -> Workspace:
        return self.bench.workspace

    @property
    def pens(self) -> Pens:
        return PENS[self.app.theme]

    @property
    def is_wide(self) -> bool:
        return self.app.size.width >= _WIDE

    @property
    def is_tall(self) -> bool:
        return self.app.size.height >= _TALL

    @property
    def pane_in_focus(self) -> Pane:
        return self.get_widget_by_id(self.pane, Pane)

    def select(self, rows: Array, mode: Mode | None = None) -> None:
        self.bench.edit(edits.select, rows, mode)

    def select_range(self, position: int, low: float, high: float) -> None:
        self.bench.edit(edits.select_range, position, low, high)

    def card_plot(self, subspace: Subspace, ink: Ink | None = None, title: str = "") -> Plot:
        """The picture that a `Card` shows."""
        projection = self.scenery.projection(subspace)
        assert projection
        return rows_plot(projection, ink or self.scenery.ink(), title)

    def set_height(self, box: Widget, lines: int) -> None:
        """After `lay_out`. A pane that is alone takes all the room."""
        box.styles.height = "1fr" if self.has_class("-alone") else lines

    def notice(self, text: str) -> None:
        """Say this in place of the panes; nothing brings those back."""
        content = self.get_child_by_id("content")
        content.display, self._notice.display = not text, bool(text)
        if text != self._said:
            self._said = text
            self._notice.update("\n".join(map(printable, text.split("\n"))))

    def lay_out(self, *hidden: Pane | Iterable[Pane]) -> None:
        """Show all the panes but these; or only the one in focus, if there is no room for more."""
        self.notice("")
        width, height = self.app.size
        is_alone = self.maximised or width < _NARROW or height < _SHORT
        left_out = {
            pane for each in hidden for pane in ([each] if isinstance(each, Pane) else each)
        }
        own = self.pane_in_focus
        is_alone = is_alone or own in left_out
        self.set_class(is_alone, "-alone")

        def arrange(box: Horizontal | Vertical) -> bool:
            """Whether any of its panes is shown."""
            has_pane = False
            for child in box.children:
                if isinstance(child, Pane):
                    child.display = child is own or not (is_alone or child in left_out)
                elif isinstance(child, Horizontal | Vertical):
                    child.display = arrange(child)
                else:
                    continue
                has_pane |= child.display
            return has_pane

        arrange(self.get_child_by_id("content", Vertical))

    def searched(self) -> Hierarchy | None:
        """The search's result; until there is one, say why not."""
        if (hierarchy := self.workspace.stage.hierarchy) is None:
            if self.bench.is_running(SEARCHING):
                self.notice("Searching for subspaces…\nEsc stops the search.")
            else:
                why = self.bench.session.background.failed.get(SEARCHING, "The search was stopped.")
                keys = self.desk.key_for
                again = f"{keys('extend')} runs it again, and {keys('score')} picks another score."
                self.notice(f"{why}\n{again}")
        return hierarchy

    # Its keys.

    def offer(self, hints: Collection[str]) -> None:
        if hints != self._hints:
            self._hints = hints
            self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "hint" or parameters[0] in self._hints

    async def action_hint(self, action: str) -> None:
        await self.desk.carry_out(action)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        for node in event.widget.ancestors_with_self if event.widget else ():
            if node.id in self.panes:
                self.pane = str(node.id)
                self.desk.update_soon()

    def action_left(self) -> None:
        self.move(-1, 0)

    def action_right(self) -> None:
        self.move(1, 0)

    def action_up(self) -> None:
        self.move(0, -1)

    def action_down(self) -> None:
        self.move(0, 1)

    def action_far_left(self) -> None:
        self.move(-1, 0, far=True)

    def action_far_right(self) -> None:
        self.move(1, 0, far=True)

    def action_far_up(self) -> None:
        self.move(0, -1, far=True)

    def action_far_down(self) -> None:
        self.move(0, 1, far=True)

    def action_first(self) -> None:
        self.move(0, -FAR)

    def action_last(self) -> None:
        self.move(0, FAR)

    def action_next_pane(self, step: int = 1) -> None:
        self.pane = self.panes[(self.panes.index(self.pane) + step) % len(self.panes)]

    def action_previous_pane(self) -> None:
        self.action_next_pane(-1)

    def action_maximise(self) -> None:
        self.maximised = not self.maximised

    def action_zoom_in(self) -> None:
        self.zoom(1)

    def action_zoom_out(self) -> None:
        self.zoom(-1)

    async def action_inspect(self) -> None:
        await self.desk.open("inspect")

    async def action_enter(self) -> None:
        await self.action_inspect()

    def action_back(self) -> None:
        background = self.bench.session.background
        if self.back():
            return
        if running := list(background.running):
            background.cancel(running[-1])
            self.desk.say(f"stopped {running[-1]}")
        elif self.is_detour and self.desk.previous:
            self.desk.open_soon(self.desk.previous)

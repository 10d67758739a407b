"""What every tab has in common."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, Protocol, TypeVar

from subtui.model.arrays import Array
from subtui.model.spec import Unit, parse_spec
from subtui.model.table import Subspace
from subtui.model.text import inert, printable
from subtui.subspaces.grouping import Hierarchy
from subtui.tui.canvas import Canvas
from subtui.tui.dialogs import Dialog, Form, Picker
from subtui.views.ink import Colouring, Ink
from subtui.views.plots import Plot, rows_plot
from subtui.workspace import edits
from subtui.workspace.scenery import Scenery
from subtui.workspace.selection import Mode
from subtui.workspace.state import Workspace
from subtui.workspace.workbench import SEARCHING, Needs, Workbench

U = TypeVar("U", bound=Unit)
FAR = 10**9
_COPIED = 100_000


class Host(Protocol):
    current: str

    def open(self, tab: str) -> None: ...

    def ask(self, dialog: Dialog) -> None: ...

    def say(self, message: str) -> None: ...

    def copy(self, text: str) -> None: ...


def ask_for_unit(
    host: Host, kind: str, units: Mapping[str, type[U]], now: U, on_unit: Callable[[U], object]
) -> None:
    """Pick one of the units, then fill in its parameters."""

    def fill(unit: type[U]) -> None:
        start = now if type(now) is unit else unit()
        if unit.parameters():
            host.ask(Form(start, lambda spec: on_unit(parse_spec(spec, units, kind))))
        else:
            on_unit(start)

    choices = [(name, unit.summary(), unit) for name, unit in units.items()]
    host.ask(Picker(f"{kind} (now {now.spec})", choices, fill))


class Tab:
    """A tab reads the workspace, and sends the workbench commands. Its docstring is its help."""

    name: ClassVar[str]
    panes: ClassVar[tuple[str, ...]] = ("",)
    has_plots: ClassVar[bool] = True

    def __init__(self, bench: Workbench, scenery: Scenery, host: Host) -> None:
        self.bench, self.scenery, self.host = bench, scenery, host
        self.pane, self.maximised = self.panes[0], False

    @property
    def workspace(self) -> Workspace:
        return self.bench.workspace

    def needs(self) -> Needs:
        """What has to be computed for it."""
        return Needs()

    def select(self, rows: Array, mode: Mode | None = None) -> None:
        self.bench.edit(edits.select, rows, mode)

    def select_range(self, position: int, low: float, high: float) -> None:
        self.bench.edit(edits.select_range, position, low, high)

    def paint(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def hints(self) -> str:
        """The actions for the footer."""
        raise NotImplementedError

    def move(self, across: int, down: int, far: bool = False) -> None:
        raise NotImplementedError

    def colouring(self) -> Colouring:
        """What the legend should explain."""
        return self.scenery.colouring

    def plots(self) -> Sequence[Plot]:
        """What is on screen, for a figure. The memo waits for what this asks of it."""
        raise NotImplementedError

    def card_plot(self, subspace: Subspace, ink: Ink | None = None, title: str = "") -> Plot:
        """The picture that `draw_card` draws."""
        projection = self.scenery.projection(subspace)
        assert projection
        return rows_plot(projection, ink or self.scenery.ink(), title)

    def text(self) -> str:
        """What is in focus, for the clipboard."""
        table, rows = self.workspace.table, self.workspace.selection.rows
        if len(rows):
            return "\n".join(
                inert(printable(table.row_name(row))) for row in rows[:_COPIED].tolist()
            )
        return ",".join(table.names(self.workspace.subspace or ()))

    def opened(self) -> None:
        """Called when the tab comes into view."""

    def back(self) -> bool:
        """Leave the innermost state, if there is one."""
        was, self.maximised = self.maximised, False
        return was

    def arrange(self, canvas: Canvas, **places: Canvas) -> dict[str, Canvas]:
        """Where each pane goes. One that was given no place fills the canvas while in focus."""
        if self.maximised or not places.get(self.pane):
            places = {self.pane: canvas}
        for name, place in places.items():
            place.on_click(lambda name=name: setattr(self, "pane", name))  # type: ignore[misc]
        return {name: place for name, place in places.items() if place}

    def searched(self, canvas: Canvas) -> Hierarchy | None:
        """The search's result; until there is one, say why not."""
        if (hierarchy := self.workspace.stage.hierarchy) is None:
            if self.bench.is_running(SEARCHING):
                canvas.notice("Searching for subspaces…\nEsc stops the search.")
            else:
                why = self.bench.session.background.failed.get(SEARCHING, "The search was stopped.")
                canvas.notice(f"{why}\nB runs it again, S picks another score, 0 shows the data.")
        return hierarchy

    def do_next_pane(self, step: int = 1) -> None:
        self.pane = self.panes[(self.panes.index(self.pane) + step) % len(self.panes)]

    def do_previous_pane(self) -> None:
        self.do_next_pane(-1)

    def do_maximise(self) -> None:
        self.maximised = not self.maximised

    def do_inspect(self) -> None:
        self.host.open("inspect")

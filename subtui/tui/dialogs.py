"""Questions, as modal screens. One whose answer raises InputError stays, and shows the cause."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Label, OptionList, Static

from subtui.model.errors import InputError
from subtui.model.spec import Unit, parse_spec, spell
from subtui.model.text import printable
from subtui.tui.lines import fit, width_of

_LISTED = 200  # choices; typing narrows them to any of the others


class _Field(Input):
    def on_mount(self) -> None:
        self.cursor_blink = False  # an idle screen sends nothing


class _WithoutSpace(_Field):
    def check_consume_key(self, key: str, character: str | None) -> bool:
        return key != "space" and super().check_consume_key(key, character)


def _about(text: str) -> Static:
    return Static(printable(text), markup=False, classes="about")


class Dialog(ModalScreen[None]):
    AUTO_FOCUS = "Input, VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]
    hint, buttons = "", {"confirm": "enter OK", "dismiss": "esc cancel"}

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def content(self) -> ComposeResult:
        raise NotImplementedError

    def answer(self) -> object:
        """Pass on what was given."""

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = Content(printable(self._title))
            yield from self.content()
            yield Static(id="error", markup=False)
            with Horizontal(id="buttons"):
                yield Static(self.hint)
                for action, label in self.buttons.items():
                    button = Button(label, action=f"screen.{action}", compact=True)
                    button.can_focus = False
                    yield button

    @on(Input.Submitted)
    def action_confirm(self) -> None:
        try:
            self.answer()
        except InputError as error:
            (shown := self.query_one("#error", Static)).update(printable(str(error)))
            shown.display = True
            return
        if self.is_active:  # else the answer has asked something else in its place
            self.dismiss()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self and self.is_active:
            self.dismiss()


class Prompt(Dialog):
    def __init__(
        self, title: str, on_text: Callable[[str], object], text: str = "", about: str = ""
    ) -> None:
        super().__init__(title)
        self._on_text, self._field, self._about = on_text, _Field(text), about

    def content(self) -> ComposeResult:
        yield self._field
        if self._about:
            yield _about(self._about)

    def answer(self) -> None:
        self._on_text(self._field.value.strip())


class Choice[Value](NamedTuple):
    name: str
    detail: str
    value: Value


class Picker[Value](Dialog):
    """Typing narrows the choices. Text that matches none goes to `on_text`, if there is one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,shift+tab,ctrl+p", "move('cursor_up')"),
        Binding("down,tab,ctrl+n", "move('cursor_down')"),
        Binding("pageup", "move('page_up')"),
        Binding("pagedown", "move('page_down')"),
    ]
    hint = "↑↓ move"

    def __init__(
        self,
        title: str,
        choices: Sequence[tuple[str, str, Value]],
        on_pick: Callable[[Value], object],
        on_text: Callable[[str], object] | None = None,
        about: str = "",
    ) -> None:
        super().__init__(title)
        self._choices = [Choice(*each) for each in choices]
        self._on_pick, self._on_text, self._about = on_pick, on_text, about
        self._query, self._list = _Field(placeholder="type to narrow"), OptionList()
        self._list.can_focus = False
        self._shown: list[Choice[Value]] = []

    def content(self) -> ComposeResult:
        if self._about:
            yield _about(self._about)
        yield from (self._query, self._list)

    def on_mount(self) -> None:
        self._narrow()

    @on(Input.Changed)
    def _narrow(self) -> None:
        text = self._query.value.casefold().strip()
        words = text.split()
        found = [c for c in self._choices if all(w in f"{c[0]} {c[1]}".casefold() for w in words)]

        def rank(choice: Choice[Value]) -> tuple[bool, bool, bool]:
            name = choice.name.casefold()
            return name != text, not name.startswith(text), text not in name

        self._shown = (sorted(found, key=rank) if text else found)[:_LISTED]
        details = max((width_of(choice.detail) for choice in self._shown), default=0)
        width = min(max((width_of(c.name) for c in self._shown), default=0), max(28, 68 - details))
        self._list.set_options(
            Text.assemble(self._prefix(c), fit(c.name, width + 2), (printable(c.detail), "dim"))
            for c in self._shown
        )
        self._list.highlighted = 0 if self._shown else None
        counted = f"{len(self._shown)} of {len(found):,}" if len(found) > _LISTED else ""
        nothing = "enter takes it as typed" if self._on_text else "nothing matches"
        self.query_one("#box").border_subtitle = counted if found else nothing

    def _prefix(self, choice: Choice[Value]) -> str:
        return ""

    async def action_move(self, action: str) -> None:
        await self._list.run_action(action)

    def on_option_list_option_selected(self) -> None:
        self._take_click()

    def _take_click(self) -> None:
        self.action_confirm()

    def answer(self) -> None:
        if (at := self._list.highlighted) is not None:
            self._on_pick(self._shown[at].value)
        elif self._on_text:
            self._on_text(self._query.value.strip())
        else:
            raise InputError(f"nothing matches {self._query.value.strip()[:60]!r}")


class Checklist(Picker[int]):
    """Tick any number of choices. A tick is a character, so that it shows without colours."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", priority=True),
        Binding("ctrl+x", "untick_all", priority=True),
    ]
    hint = "space ticks · ctrl+x none"

    def __init__(
        self,
        title: str,
        choices: Sequence[tuple[str, str, int]],
        ticked: Sequence[int],
        on_done: Callable[[list[int]], object],
    ) -> None:
        super().__init__(title, choices, bool)
        self._ticked, self._on_done = set(ticked), on_done
        self._query = _WithoutSpace(placeholder=self._query.placeholder)

    def _prefix(self, choice: Choice[int]) -> str:
        return "[x] " if choice.value in self._ticked else "[ ] "

    def action_tick(self) -> None:
        if (at := self._list.highlighted) is not None:
            self._ticked ^= {self._shown[at].value}
        self._query.value = ""
        self._narrow()
        self._list.highlighted = at

    def action_untick_all(self) -> None:
        self._ticked.clear()
        self._narrow()

    def _take_click(self) -> None:
        self.action_tick()

    def answer(self) -> None:
        if self._query.value and not self._shown:
            super().answer()
        if self._query.value:
            self.action_tick()
        self._on_done(sorted(self._ticked))


class Form(Dialog):
    """A field for each parameter of a unit. `on_spec` gets them as a SPEC."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "app.focus_previous"),
        Binding("down", "app.focus_next"),
    ]
    hint = "↑↓ field"

    def __init__(self, unit: Unit, on_spec: Callable[[str], object], about: str = "") -> None:
        super().__init__(unit.name)
        self._unit, self._on_spec, self._about = unit, on_spec, f"{unit.summary()} {about}"
        self._fields = {each: _Field(spell(getattr(unit, each.name))) for each in unit.parameters()}

    def content(self) -> ComposeResult:
        yield _about(self._about)
        for parameter, field in self._fields.items():
            yield Horizontal(Label(parameter.name), field, _about(parameter.help), classes="field")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for parameter, field in self._fields.items():
            if field is event.widget:
                self.query_one("#box").border_subtitle = f"{parameter.name}: {parameter.expects}"

    def answer(self) -> None:
        given = ((parameter.name, field.value) for parameter, field in self._fields.items())
        values = ",".join(f"{name}={value}" for name, value in given if value)
        self._on_spec(f"{self._unit.name}:{values}")


class Reader(Dialog):
    """Text to read."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,q,question_mark", "dismiss"),
        Binding("j", "scroll('scroll_down')"),
        Binding("k", "scroll('scroll_up')"),
        Binding("space", "scroll('page_down')"),
    ]
    hint, buttons = "↑↓ scroll", {"dismiss": "esc close"}

    def __init__(self, title: str, text: Text | str) -> None:
        super().__init__(title)
        self._text = (
            Text("\n".join(map(printable, text.split("\n")))) if isinstance(text, str) else text
        )

    def content(self) -> ComposeResult:
        yield VerticalScroll(Static(self._text))

    async def action_scroll(self, action: str) -> None:
        await self.query_one(VerticalScroll).run_action(action)


def unit_picker[U: Unit](
    ask: Callable[[Dialog], object],
    kind: str,
    units: Mapping[str, type[U]],
    now: U,
    on_unit: Callable[[U], object],
) -> Dialog:
    """Picks one of the units, and then has its parameters filled in."""

    def fill(unit: type[U]) -> None:
        start = now if type(now) is unit else unit()
        if unit.parameters():
            ask(Form(start, lambda spec: on_unit(parse_spec(spec, units, kind))))
        else:
            on_unit(start)

    choices = [(name, unit.summary(), unit) for name, unit in units.items()]
    return Picker(f"{kind} (now {now.spec})", choices, fill)

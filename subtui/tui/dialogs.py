"""Questions, drawn over the tab. They take keys at once, so a burst of typing is never lost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from subtui.model.spec import Unit, spell
from subtui.tui.canvas import Canvas, Line, fit, width_of, wrap
from subtui.tui.theme import BOLD, REVERSE, UNDERLINE
from subtui.tui.widgets.lister import Lister, Page, paragraph

Value = TypeVar("Value")
_STEPS = {"up": -1, "down": 1, "shift+tab": -1, "tab": 1, "ctrl+p": -1, "ctrl+n": 1}
_PAGES = {"pageup": -1, "pagedown": 1}


@dataclass
class Field:
    """One line of editable text. Typing replaces a value that has not been touched."""

    text: str = ""
    after: int = 0  # characters to the right of the cursor
    fresh: bool = True

    def press(self, key: str) -> None:
        at = len(self.text) - self.after
        before, after = self.text[:at], self.text[at:]
        if key == "space" or len(key) == 1:
            before = ("" if self.fresh else before) + (" " if key == "space" else key)
        elif key in ("backspace", "ctrl+u", "ctrl+w"):
            shorter = {"backspace": before[:-1], "ctrl+w": before.rstrip().rpartition(" ")[0]}
            before = shorter.get(key, "")
        elif key in ("left", "home", "ctrl+a"):
            at = max(0, at - 1) if key == "left" else 0
            before, after = self.text[:at], self.text[at:]
        elif key in ("right", "end", "ctrl+e"):
            at = at + 1 if key == "right" else len(self.text)
            before, after = self.text[:at], self.text[at:]
        elif key == "delete":
            after = after[1:]
        self.text, self.after, self.fresh = before + after, len(after), False

    def paint(self, canvas: Canvas, active: bool = True) -> None:
        theme, at = canvas.theme, len(self.text) - self.after
        before = self.text[max(0, at - 4 * canvas.width) : at]  # room for combining marks
        while before and width_of(before) > canvas.width - 2:
            before = before[1:]
        x = canvas.text(0, 0, before, theme.text | (UNDERLINE if self.fresh and active else 0))
        x = canvas.text(
            x, 0, self.text[at : at + 1] or " ", theme.text | (REVERSE if active else 0)
        )
        canvas.text(x, 0, self.text[at + 1 :])


class Dialog:
    """`press` returns whether it is done. If it raises InputError it stays, and shows the cause."""

    title: str
    error = ""
    hint = "enter confirms · esc cancels"

    def press(self, key: str) -> bool:
        raise NotImplementedError

    def paint(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def _box(self, canvas: Canvas, height: int, width: int = 72, corner: str = "") -> Canvas:
        width = min(width, canvas.width)
        errors = wrap(self.error, width - 4) if self.error else []
        height = min(height + len(errors) + 2, canvas.height)
        box = canvas.part((canvas.width - width) // 2, (canvas.height - height) // 3, width, height)
        box.clear()
        canvas.on_mouse(lambda *_: None)  # the tab underneath takes no clicks
        inner = box.frame(self.title, True, note=self.hint, corner=corner).part(1, 0, width - 4)
        for y, line in enumerate(errors, inner.height - len(errors)):
            inner.text(0, y, line, canvas.theme.share | BOLD)
        return inner.part(0, 0, height=inner.height - len(errors))


class Prompt(Dialog):
    def __init__(
        self, title: str, on_text: Callable[[str], object], text: str = "", about: str = ""
    ) -> None:
        self.title, self._on_text, self._field, self._about = title, on_text, Field(text), about

    def press(self, key: str) -> bool:
        if key == "enter":
            self._on_text(self._field.text.strip())
            return True
        self._field.press(key)
        return False

    def paint(self, canvas: Canvas) -> None:
        about = wrap(self._about, min(72, canvas.width) - 4) if self._about else []
        inner = self._box(canvas, 1 + len(about))
        self._field.paint(inner)
        for y, line in enumerate(about, 1):
            inner.text(0, y, line, canvas.theme.dim)


@dataclass
class Picker(Dialog, Generic[Value]):
    """Choose one of (name, detail, value); typing narrows the list."""

    title: str
    choices: Sequence[tuple[str, str, Value]]
    on_pick: Callable[[Value], object]
    query: Field = field(default_factory=Field)
    lister: Lister = field(default_factory=Lister)
    hint = "type to narrow · ↑↓ move · enter picks · esc cancels"

    def __post_init__(self) -> None:
        self._shown = self.choices
        self.lister.resize(len(self.choices))

    def _narrow(self) -> None:
        text = self.query.text.casefold().strip()
        words = text.split()
        found = [c for c in self.choices if all(w in f"{c[0]} {c[1]}".casefold() for w in words)]

        def rank(choice: tuple[str, str, Value]) -> tuple[bool, bool, bool]:
            name = choice[0].casefold()
            return name != text, not name.startswith(text), text not in name

        self._shown = sorted(found, key=rank) if text else found
        self.lister = Lister(count=len(found))

    def press(self, key: str) -> bool:
        if key == "enter":
            return bool(self._shown) and self._pick(self._shown[self.lister.cursor][2])
        if key in _STEPS or key in _PAGES:
            self.lister.move((_STEPS | _PAGES)[key], key in _PAGES)
        else:
            self.query.press(key)
            self._narrow()
        return False

    def _pick(self, value: Value) -> bool:
        self.on_pick(value)
        return True

    def _lead(self, value: Value) -> str:
        return ""

    def paint(self, canvas: Canvas) -> None:
        inner = self._box(canvas, min(len(self.choices), 16) + 1, 76, self.lister.place)
        inner.text(0, 0, "›", canvas.theme.accent)
        self.query.paint(inner.part(2, 0))
        near = self._shown[max(0, self.lister.cursor - 40) : self.lister.cursor + 40]
        details = max((width_of(detail) for _, detail, _ in near), default=0)
        names = max((width_of(name) for name, _, _ in near), default=0)
        width = min(names, max(inner.width // 3, inner.width - details - 4))

        def line(index: int) -> Line:
            name, detail, value = self._shown[index]
            return [
                (self._lead(value) + fit(name, width + 1), canvas.theme.text),
                (f" {detail}", canvas.theme.dim),
            ]

        self.lister.paint(inner.part(0, 1), len(self._shown), line)


class Checklist(Picker[int]):
    """Tick any number of choices."""

    hint = "type to narrow · space ticks · ctrl+x none · enter confirms"

    def __init__(
        self,
        title: str,
        choices: Sequence[tuple[str, str, int]],
        ticked: Sequence[int],
        on_done: Callable[[list[int]], object],
    ) -> None:
        super().__init__(title, choices, lambda _: on_done(sorted(self._ticked)))
        self._ticked = set(ticked)

    def press(self, key: str) -> bool:
        if key == "ctrl+x":
            self._ticked.clear()
        elif key == "space" or (key == "enter" and self.query.text):
            self._ticked ^= {value for _, _, value in self._shown[self.lister.cursor :][:1]}
            if self.query.text:
                self.query = Field()
                self._narrow()
        else:
            return super().press(key)
        return key == "enter" and self._pick(0)

    def _lead(self, value: int) -> str:
        return "[x] " if value in self._ticked else "[ ] "


class Form(Dialog):
    """A field for each parameter of a unit. `on_spec` gets them as a SPEC."""

    hint = "↑↓ field · enter confirms · esc cancels"

    def __init__(self, unit: Unit, on_spec: Callable[[str], object], about: str = "") -> None:
        self.title, self._on_spec, self._about = unit.name, on_spec, f"{unit.summary()} {about}"
        self._parameters, self._at = unit.parameters(), 0
        self._fields = [Field(spell(getattr(unit, each.name))) for each in self._parameters]

    def press(self, key: str) -> bool:
        if key == "enter":
            given = zip(self._parameters, self._fields, strict=True)
            values = ",".join(f"{each.name}={field.text}" for each, field in given if field.text)
            self._on_spec(f"{self.title}:{values}")
        elif key in _STEPS:
            self._at = (self._at + _STEPS[key]) % len(self._fields)
        else:
            self._fields[self._at].press(key)
        return key == "enter"

    def paint(self, canvas: Canvas) -> None:
        theme, width = canvas.theme, min(78, canvas.width) - 4
        about = wrap(self._about, width)
        inner = self._box(canvas, len(about) + len(self._fields) + 2, 78)
        for y, line in enumerate(about):
            inner.text(0, y, line, theme.dim)
        for i, (each, entry) in enumerate(zip(self._parameters, self._fields, strict=True)):
            row = inner.part(0, len(about) + 1 + i, height=1)
            row.text(0, 0, each.name, theme.accent | BOLD if i == self._at else theme.text)
            entry.paint(row.part(11, 0, 14), i == self._at)
            row.text(26, 0, each.help, theme.dim)
        inner.text(11, inner.height - 1, self._parameters[self._at].expects, theme.dim)


class Reader(Dialog):
    """Text to read. `lines` is given the canvas that it will be drawn on."""

    hint = "↑↓ scroll · esc closes"

    def __init__(self, title: str, lines: Callable[[Canvas], list[Line]] | str) -> None:
        self.title, self._lines, self._page = title, lines, Page()

    def press(self, key: str) -> bool:
        steps = {**_STEPS, **_PAGES, "j": 1, "k": -1, "space": 1}
        self._page.move(steps.get(key, 0), key in _PAGES or key == "space")
        return key in ("enter", "q", "?")

    def paint(self, canvas: Canvas) -> None:
        room = canvas.part(0, 0, min(100, canvas.width) - 4)
        if isinstance(self._lines, str):
            parts = self._lines.split("\n")
            lines = [
                line for part in parts for line in paragraph(part, room.width, canvas.theme.text)
            ]
        else:
            lines = self._lines(room)
        self._page.paint(self._box(canvas, len(lines), 100), lines)

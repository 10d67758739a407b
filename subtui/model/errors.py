"""The error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A wrong call or unusable input. The message is one line that names the cause."""


class UnknownColumnError(InputError):
    name = ""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """An error for a name that is not among `known`, with the likeliest correction."""
    names = {other.casefold(): other for other in known}
    if close := get_close_matches(name.casefold(), names, 1):
        return InputError(f"unknown {kind} {name!r}; did you mean {names[close[0]]!r}?")
    listed = ", ".join(list(names.values())[:12]) + (", …" if len(names) > 12 else "")
    return InputError(f"unknown {kind} {name!r}; choose from: {listed or 'nothing'}")

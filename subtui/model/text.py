"""Numbers and users' text, made fit to show."""

import itertools
import math
import re
from collections.abc import Container, Sequence

# Control characters, line separators, bidirectional overrides and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
# A spreadsheet runs what begins with a sign, unless it is a number or has no letter or digit.
_NUMBER = r"[-+]\s?[$€£¥]?([\d.,'\s]+([eE][-+]?\d+)?\s?[%$€£¥]?|(?i:inf|infinity)\s*)$"
_FORMULA = re.compile(rf"\s*(=\s*\S|(?!{_NUMBER})[-+@]\W*\w)")
MAY_RUN = r"^[\s\pZ\x{85}]*[-+=@]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"
"""For Arrow's regular expressions: matches at least what `inert` changes."""


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def encodable(text: str) -> str:
    """With a question mark for half of a surrogate pair, which JSON and Python allow."""
    return text.encode(errors="replace").decode()


def inert(text: str) -> str:
    """A cell that a spreadsheet shows as text, and that moves no terminal it is printed on."""
    text = _CONTROL.sub("\ufffd", text)
    return "'" + text if _FORMULA.match(text) else text


def number(value: float, digits: int = 3) -> str:
    """A short spelling with about `digits` significant digits; whole parts are never rounded."""
    if not math.isfinite(value):
        return "–"
    if value == 0:
        return "0"
    if not 1e-4 <= abs(value) < 1e9:
        return f"{value:.{digits}g}"
    places = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    text = f"{value:.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def digits_for(low: float, high: float) -> int:
    """The significant digits needed to tell apart values between `low` and `high`."""
    if not high > low:
        return 3
    return min(12, max(3, 2 + math.ceil(math.log10(max(abs(low), abs(high)) / (high - low)))))


def span(low: float, high: float) -> str:
    first, last = (number(value, digits_for(low, high)) for value in (low, high))
    return first if first == last else f"{first}{' to ' if low < 0 else '–'}{last}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def listed(names: Sequence[str], most: int) -> str:
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[:most])} and {len(names) - most:,} more"


def figure(value: float | None) -> str:
    """A share with two decimals, a mean with one, a count whole; a dash for none."""
    if value is None or math.isnan(value):
        return "–"
    return (
        f"{value:,.0f}"
        if isinstance(value, int) or value >= 100
        else f"{value:.{2 if value <= 1 else 1}f}"
    )


def unused_name(name: str, taken: Container[str], form: str = "{} ({})") -> str:
    """The name itself, or else with the lowest number from 2 that makes it new."""
    numbered = (form.format(name, copy) for copy in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)

"""Parameter classes, and the `name:key=value,...` text that stands for them.

A score, projection, similarity or algorithm is a frozen dataclass that derives from `Unit`. Its
parser, help text, form and validation all come from its fields.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from itertools import product
from typing import Any, ClassVar, get_args

from subtui.model.errors import InputError, unknown

MAX_SWEEP = 256
_MOST_WHOLE = 10**9  # kernels count in 32 bits
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: type
    default: Any
    help: str
    low: float = -math.inf
    high: float = math.inf
    above: float = -math.inf
    choices: tuple[str, ...] = ()

    @property
    def expects(self) -> str:
        if self.kind is bool:
            return "true or false"
        if self.kind is str:
            return " or ".join(self.choices) or "text"
        high = min(self.high, _MOST_WHOLE) if self.kind is int else self.high
        bounds = [
            f"{words} {bound:.10g}"
            for words, bound in (("above", self.above), ("from", self.low), ("up to", high))
            if math.isfinite(bound)
        ]
        return " ".join(["a whole number" if self.kind is int else "a number", *bounds])

    def accepts(self, value: Any) -> bool:
        if value is None:
            return self.default is None
        if self.kind is str:
            return not self.choices or value in self.choices
        if isinstance(value, str) or not -1e300 < value < 1e300:
            return False
        whole = self.kind is float or (value == int(value) and abs(value) <= _MOST_WHOLE)
        return bool(whole and self.low <= value <= self.high and value > self.above)

    def parse(self, text: str) -> Any:
        """The value that the text spells; failing that the text, which `accepts` refuses."""
        if self.default is None and text.lower() == "auto":
            return None
        if self.kind is str:
            return text.lower() if self.choices else text
        if self.kind is bool:
            return _TRUTH.get(text.lower(), text)
        try:
            value = float(text)
        except ValueError:
            return text
        if self.kind is int and abs(value) > _MOST_WHOLE:
            return text
        return int(value) if self.kind is int and value.is_integer() else value


def parameter(default: Any, help: str, **limits: Any) -> Any:
    """A field of a `Unit`. A default of None means: chosen from the table."""
    return field(default=default, metadata={"help": help, **limits})


def spell(value: Any) -> str:
    if value is None:
        return "auto"
    if isinstance(value, bool):
        return str(value).lower()
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Unit:
    name: ClassVar[str]

    def __post_init__(self) -> None:
        for each in self.parameters():
            if not each.accepts(value := getattr(self, each.name)):
                raise InputError(
                    f"{self.name}: {each.name} must be {each.expects}, not {spell(value)!r}"
                )

    @classmethod
    def parameters(cls) -> list[Parameter]:
        return [
            Parameter(f.name, (get_args(f.type) or (f.type,))[0], f.default, **f.metadata)
            for f in fields(cls)
            if f.metadata
        ]

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or "").splitlines()[0]

    @property
    def spec(self) -> str:
        values = ((each.name, getattr(self, each.name)) for each in self.parameters())
        text = ",".join(f"{key}={spell(value)}" for key, value in values if value is not None)
        return f"{self.name}:{text}" if text else self.name


def registry[U: Unit](*units: type[U]) -> dict[str, type[U]]:
    return {unit.name: unit for unit in units}


def parse_sweep[U: Unit](text: str, units: Mapping[str, type[U]], kind: str) -> list[U]:
    """Every combination of a SPEC whose values may be lists, as in `clique:xi=5/10`."""
    name, _, rest = (part.strip() for part in text.partition(":"))
    if name.lower() not in units:
        raise unknown(kind, name, units)
    unit = units[name.lower()]
    known = {each.name: each for each in unit.parameters()}
    values: dict[str, list[Any]] = {}
    for pair in filter(str.strip, rest.split(",")):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise InputError(f"{unit.name}: expected key=value, not {pair!r}")
        if (each := known.get(key.lower())) is None:
            raise unknown(f"{unit.name} parameter", key, known)
        if each.name in values:
            raise InputError(f"{unit.name}: {each.name} is given twice")
        parts: Iterable[str] = [value] if each.expects == "text" else value.split("/")
        values[each.name] = [each.parse(part.strip()) for part in parts]
    if (size := math.prod(map(len, values.values()))) > MAX_SWEEP:
        raise InputError(f"{unit.name}: a sweep of {size} runs is past the limit of {MAX_SWEEP}")
    return [unit(**dict(zip(values, chosen, strict=True))) for chosen in product(*values.values())]


def parse_spec[U: Unit](text: str, units: Mapping[str, type[U]], kind: str) -> U:
    first, *others = parse_sweep(text, units, kind)
    if others:
        raise InputError(f"a {kind} takes one value for each parameter, not a list")
    return first

"""What every headless command does around its work."""

import signal
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from subtui.cli import output

if TYPE_CHECKING:
    from subtui.api.result import Result

Made = TypeVar("Made", bound="Result")


class Termination:
    """Makes SIGTERM, which is how a scheduler ends a job, act as Ctrl-C does."""

    received = False

    @classmethod
    def catch(cls) -> None:
        def stop(*_: Any) -> None:
            cls.received = True
            raise KeyboardInterrupt

        signal.signal(signal.SIGTERM, stop)


def deliver(
    kind: type[Made],
    work: Callable[[output.Meter], Made],
    inputs: Iterable[str | None],
    as_json: bool,
    path: Path | None,
    force: bool,
) -> Made:
    """Check the output file first; save what is finished even if interrupted; then print."""
    from subtui.api.result import Heading, Interrupted
    from subtui.files.writing import check_target

    if path:
        check_target(path, map(Path, filter(None, inputs)), force, kind.suffixes)
    try:
        with output.Meter() as meter:
            result = work(meter)
    except Interrupted as stopped:
        _save_partial(stopped.result, path)
        raise
    output.note_reading(result.table, result.categories)
    if path:
        result.save(path, force)
        output.note(f"saved {path}")
    if as_json:
        output.print_json(result.to_dict())
        return result
    for part in result.summary():
        if isinstance(part, str):
            output.say(part, "bold" * isinstance(part, Heading))
        else:
            output.print_table(*part)
    return result


def _save_partial(result: "Result", path: Path | None) -> None:
    """Only a workspace can say that it is partial, and it never replaces an earlier file."""
    if path:
        names = (path.with_name(f"{path.stem}.partial{n or ''}.subtui") for n in range(1000))
        fits = path.suffix.lower() == ".subtui" and not path.exists()
        result.save(path := path if fits else next(each for each in names if not each.exists()))
        output.note(f"interrupted; saved what was finished to {path}, marked as partial")

"""What every headless command does around its work."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from subtui.cli import output
from subtui.model.errors import InputError

if TYPE_CHECKING:
    from subtui.api.result import Result


class Termination:
    """Makes SIGTERM, which is how a scheduler ends a job, and a hang-up act as Ctrl-C does."""

    received: int = signal.SIGINT

    @classmethod
    def catch(cls) -> None:
        terminals = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]

        def stop(number: int, _: object) -> None:
            cls.received = number
            signal.signal(signal.SIGHUP, signal.SIG_IGN)  # the shell sends a second one
            for descriptor in terminals if number == signal.SIGHUP else ():
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)  # or writing would fail
            raise KeyboardInterrupt

        signal.signal(signal.SIGTERM, stop)
        if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as it is under nohup
            signal.signal(signal.SIGHUP, stop)


@contextmanager
def saving_if_interrupted(path: Path | None) -> Iterator[None]:
    """Only a workspace can say that it is partial, and it never replaces an earlier file."""
    from subtui.api.running import Interrupted
    from subtui.workspace import saved

    try:
        yield
    except Interrupted as stopped:
        if path:
            if path.suffix.lower() != ".subtui" or path.exists():
                names = (path.with_name(f"{path.stem}.partial{n or ''}.subtui") for n in count())
                path = next(name for name in names if not name.exists())
            saved.save(stopped.workspace, path)
            output.note(f"interrupted; saved what was finished to {path}, marked as partial")
        raise


def deliver[Made: "Result"](
    kind: type[Made],
    work: Callable[[output.Meter], Made],
    inputs: Iterable[str | None],
    as_json: bool,
    path: Path | None,
    force: bool,
    model_only: bool = False,
) -> Made:
    """Check the output file first; save what is finished even if interrupted; then print."""
    from subtui.api.result import Heading
    from subtui.files.writing import check_target

    if model_only and not (path and path.suffix.lower() == ".subtui"):
        raise InputError("--model-only needs -o FILE.subtui")
    if path:
        check_target(path, map(Path, filter(None, inputs)), force, kind.suffixes)
    with saving_if_interrupted(None if model_only else path), output.Meter() as meter:
        result = work(meter)
    output.note_reading(result.table, result.categories)
    if path:
        with output.Meter():
            remark = result.write(path, force, model_only)
        output.note("; ".join(filter(None, [f"saved {path}", remark])))
    if as_json:
        output.print_json(result.to_dict())
        return result
    for part in result.summary():
        if isinstance(part, str):
            output.say(part, "bold" if isinstance(part, Heading) else "")
        else:
            output.print_table(*part)
    return result

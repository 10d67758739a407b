"""The entry point, and the exit status."""

import gc
import os
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import NoReturn

import click

from subtui.cli import output
from subtui.cli.apply import apply
from subtui.cli.cluster import cluster
from subtui.cli.completion import completion
from subtui.cli.config import configure
from subtui.cli.cross import cross
from subtui.cli.describe import describe
from subtui.cli.discover import discover
from subtui.cli.edit import edit
from subtui.cli.evaluate import evaluate
from subtui.cli.explore import demo, explore
from subtui.cli.outliers import outliers
from subtui.cli.profile import profile
from subtui.cli.report import report
from subtui.cli.running import Termination
from subtui.cli.search import search
from subtui.model.errors import InputError
from subtui.parallel import confine_libraries

USAGE = 2
_SIGNALLED = 128  # plus the signal's number, as shells report it


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """What is not a command is a table to explore."""
        if (
            args
            and not ctx.resilient_parsing
            and args[0] not in (*self.commands, "-h", "--help", "--version")
        ):
            close = get_close_matches(args[0], self.commands, 1, 0.75)
            if close and "." not in args[0] and not Path(args[0]).exists():
                raise InputError(f"no command or file {args[0]!r}; did you mean {close[0]!r}?")
            args = ["explore", *args]
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    "subtui",
    cls=_Commands,
    commands=[
        explore,
        demo,
        describe,
        discover,
        profile,
        cross,
        edit,
        outliers,
        search,
        cluster,
        evaluate,
        apply,
        report,
        completion,
    ],
    subcommand_metavar="DATA | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="subtui", message="subtui %(version)s")
@click.pass_context
def commands(context: click.Context) -> None:
    """Find, compare and explain the ways a table's rows group.

    \b
    subtui demo                   explore the USDA food table
    subtui samples.csv            explore your own
    subtui discover samples.csv   how its rows group, without a screen
    """
    configure(context, commands.commands)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        status = commands.main(arguments, "subtui", standalone_mode=False)
        return status or 0
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
    except click.ClickException as error:
        output.note(f"subtui: {error.format_message()}")
    except InputError as error:
        output.note(f"subtui: {error}")
    except MemoryError:
        output.note("subtui: out of memory")
    except click.Abort, KeyboardInterrupt:
        return _SIGNALLED + Termination.received
    except OSError as error:
        output.note(f"subtui: {error}")
    return USAGE


def _collect_later() -> None:
    """The first seconds are imports, which make many objects and little garbage."""
    gc.set_threshold(1_000_000)
    timer = threading.Timer(5, gc.set_threshold, [20_000])
    timer.daemon = True
    timer.start()


def run() -> NoReturn:
    confine_libraries()  # the pool is the only parallelism
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    _collect_later()
    Termination.catch()
    status = main()
    with suppress(OSError):
        sys.stderr.flush()
        sys.stdout.flush()
    os._exit(status)  # does not wait for a cancelled job to finish its batch

"""Write the pages of the manual that come from the code: keys, commands and SPECs."""

from collections.abc import Iterator
from pathlib import Path

import click

from subtui.cli.main import commands
from subtui.cli.options import units
from subtui.model.spec import spell
from subtui.tui.keymap import EVERYWHERE, KEYMAP, VIEWS, shown, title_of

DOCS = Path(__file__).parent.parent / "docs"


def keys() -> Iterator[str]:
    yield "# Keys\n"
    yield "`?` lists the keys of the screen in view, and `:` finds a command by name."
    yield "A key means the same in every view. An action without a key is found with `:`."
    yield "[The settings file](settings.md) gives an action other keys."
    for section in (*EVERYWHERE, "terminal", *VIEWS):
        title = f"In {title_of(section)}" if section in VIEWS else f"Everywhere: {section}"
        yield f"\n## {title}\n"
        yield "| Key | Does | Action |\n|---|---|---|"
        for key in KEYMAP[section]:
            names = " ".join(f"`{shown(each)}`" for each in key.keys).replace("|", "\\|")
            yield f"| {names} | {key.help} | `{key.action}` |"


def command_line() -> Iterator[str]:
    yield "# Commands\n"
    yield "`subtui DATA` is short for `subtui explore DATA`, and `-` is standard input. Results go"
    yield "to standard output, and progress and notes to standard error. [SPECs](specs.md) and"
    yield "[the JSON documents](formats.md#json-output) have pages of their own.\n"
    yield "| Exit status | Meaning |\n|---|---|\n| 0 | done |"
    yield "| 2 | a wrong call or unusable input; one line names the cause |"
    yield "| 129, 130, 141, 143 | a hang-up, Ctrl-C, a closed pipe, SIGTERM |"
    root, seen = click.Context(commands, info_name="subtui", terminal_width=96), set()
    for name, command in commands.commands.items():
        context = click.Context(command, root, name)
        yield f"\n## {name}\n\n```text"
        formatter = context.make_formatter()
        command.format_usage(context, formatter)
        command.format_help_text(context, formatter)
        yield formatter.getvalue() + "```\n"
        options = (each for each in command.params if isinstance(each, click.Option))
        records = [each.get_help_record(context) for each in options]
        if known := [each[0].split()[0] for each in records if each in seen]:
            yield f"As above: {', '.join(f'`{each}`' for each in known)}.\n"
        if new := [each for each in records if each not in seen]:
            yield "| Option | Meaning |\n|---|---|"
            for option, about in new:
                yield "| `{}` | {} |".format(
                    *(each.replace("|", "\\|") for each in (option, about))
                )
        seen.update(records)


def specs() -> Iterator[str]:
    yield "# SPECs\n"
    yield "A SPEC is `name:key=value,...`. A parameter that is left out or `auto` is chosen from"
    yield "the table. An algorithm's parameter may be a list, as in `clique:xi=5/10,tau=0.1/0.2`,"
    yield "which runs every combination. [Methods](methods.md) has the definitions."
    options = {"Scores": "--score", "Similarities": "--similarity", "Projections": "--projection"}
    for kind, option in (options | {"Algorithms": "--cluster"}).items():
        yield f"\n## {kind} (`{option}`)"
        for name, unit in units(kind).items():
            yield f"\n### {name}\n\n{unit.summary()}"
            if unit.parameters():
                yield "\n| Parameter | Default | Meaning | Takes |\n|---|---|---|---|"
            for each in unit.parameters():
                yield f"| `{each.name}` | {spell(each.default)} | {each.help} | {each.expects} |"


def pages() -> dict[Path, str]:
    writers = {"keys": keys, "commands": command_line, "specs": specs}
    note = "<!-- Written by scripts/build_reference.py; `make docs` renews it. -->"
    return {
        DOCS / f"{name}.md": "\n".join([note, *write()]).replace("\n\n\n", "\n\n").rstrip() + "\n"
        for name, write in writers.items()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)

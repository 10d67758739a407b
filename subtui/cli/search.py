"""subtui search"""

from typing import Any

import click

from subtui.cli import options, output
from subtui.model.text import count


@click.command(cls=options.Command, specs=("Scores", "Similarities"))
@options.data
@options.as_json
@options.searching
@options.reading
def search(data: str, as_json: bool, **given: Any) -> None:
    """Find and group the interesting subspaces.

    \b
    subtui search samples.csv --groups 6
    subtui search samples.csv --score surfing:k=10,noise=0 --prepare minmax --json
    """
    from subtui.api import searching

    with output.Meter() as meter:
        result = searching.search(data, progress=meter, **given)
    table, found = result.prepared.table, result.hierarchy.found
    output.note_reading(table)
    for note in found.notes:
        output.note(note)
    if as_json:
        output.print_json(result.to_dict())
        return
    extent = "the walk was complete" if found.complete else "a larger --budget would look further"
    summary = f"{count(len(found), 'subspace')} in {count(len(result.groups), 'group')}"
    output.say(f"{summary}; {found.evaluated:,} scored, {extent}", "bold")
    if not found.beats_chance:
        output.say("Nothing beats chance: these are the best of a table with no clusters.")
    rows = [
        [
            str(number),
            f"{len(group.members):,}",
            f"{found.scores[group.representative]:.3f}",
            table.title(found.subspaces[group.representative]),
            table.title(found.subspaces[group.members[0]]),
        ]
        for number, group in enumerate(result.groups)
    ]
    output.print_table([">group", ">size", ">score", "representative", "best member"], rows)

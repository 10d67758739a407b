"""subtui cluster"""

from pathlib import Path
from typing import Any

import click

from subtui.cli import options
from subtui.cli.output import note
from subtui.cli.running import deliver


@click.command(cls=options.Command, specs=("Algorithms",))
@options.data
@click.argument("specs", metavar="SPEC...", nargs=-1, required=True)
@options.as_json
@options.output(".json, .subtui, OpenSubspace's .txt or .true, labels (.csv), .svg or .png")
@options.prune
@options.reading
def cluster(
    data: str,
    specs: tuple[str, ...],
    prune: bool,
    keep: float | None,
    as_json: bool,
    output: Path | None,
    force: bool,
    **given: Any,
) -> None:
    """Run subspace clustering algorithms.

    \b
    subtui cluster samples.csv proclus
    subtui cluster samples.csv clique:xi=10,tau=0.2 -o clique.json
    subtui cluster samples.csv clique:xi=5/10/20,tau=0.1/0.2 -o sweep.subtui
    """
    from subtui.api import clustering

    given["prune"] = keep or prune
    result = deliver(
        clustering.ClusterResult,
        lambda meter: clustering.cluster(data, *specs, progress=meter, **given),
        [data],
        as_json,
        output,
        force,
    )
    ran = [f"ran {each.name}" for each in result.clusterings if as_json]
    for text in [*ran, *result.notes, *result.failures]:
        note(text)

"""subtui evaluate"""

from pathlib import Path
from typing import Any

import click

from subtui.cli import options
from subtui.cli.running import deliver


@click.command(cls=options.Command)
@options.data
@click.argument(
    "results", metavar="RESULT...", nargs=-1, required=True, type=click.Path(readable=False)
)
@options.as_json
@options.output(".json, .csv, .subtui, .svg or .png")
@options.truth
@options.prune
@options.reading
def evaluate(
    data: str,
    results: tuple[str, ...],
    prune: bool,
    keep: float | None,
    as_json: bool,
    output: Path | None,
    force: bool,
    **given: Any,
) -> None:
    """Judge clusterings, by themselves and against a truth.

    A RESULT is a file of subtui, OpenSubspace or R, a folder of ELKI, a CSV of labels, or a column.

    \b
    subtui evaluate samples.csv clique.json proclus.json --label species
    subtui evaluate glass.arff out.txt --truth glass.true --prune --json
    """
    from subtui.api import evaluating

    given["prune"] = keep or prune
    deliver(
        evaluating.EvaluationResult,
        lambda meter: evaluating.evaluate(data, *results, progress=meter, **given),
        [data, *results, given["truth"]],
        as_json,
        output,
        force,
    )

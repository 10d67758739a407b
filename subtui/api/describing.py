"""How a table was read."""

from contextlib import closing
from typing import Any

from subtui.api.options import Data, Files, Names, Scheduler, public
from subtui.api.request import Request
from subtui.export.description import description


@public
def describe(
    data: Data,
    *,
    label: Names | None = None,
    id: Names | None = None,
    columns: Names | None = None,
    exclude: Names | None = None,
    where: str | None = None,
    derive: Names | None = None,
    replicates: str | None = None,
    prepare: str = "auto",
    seed: int = 0,
    threads: int | None = None,
    scheduler: Scheduler | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | str | None = None,
    na: Names | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    keep_codes: bool = False,
    transpose: bool = False,
    with_: Files | None = None,
) -> dict[str, Any]:
    """The number of rows, and each column's role, range and preparation."""
    request = Request.of(locals())
    with closing(request.pool()) as pool:
        return description(request.start(data, pool).prepared)

"""A labeller as a record, and back."""

import numpy as np

from subtui.discovery.coding import Coding, Known, Scales, Source
from subtui.discovery.labeller import MixtureLabeller
from subtui.discovery.mixture import Mixture
from subtui.discovery.version1 import Version1Labeller
from subtui.model.labeller import Labeller
from subtui.workspace.saved.records import Record, require

_SCALES = "low", "high", "origin", "bend", "centre", "scale"


def labeller_record(labeller: Labeller) -> Record:
    if isinstance(labeller, Version1Labeller):
        return {"version1": labeller.record}
    assert isinstance(labeller, MixtureLabeller)
    coding, mixture, known = labeller.coding, labeller.mixture, labeller.coding.known
    return {
        "sources": [[source.column, source.level] for source in coding.sources],
        "levels": {source.column: source.levels for source in coding.sources if source.levels},
        "scales": np.array([getattr(coding.scales, name) for name in _SCALES]),
        "known": known
        and {
            "column": known.column,
            "classes": list(known.classes),
            "gains": known.gains,
            "shifts": known.shifts,
        },
        "mean": labeller.mean,
        "axes": labeller.axes,
        "means": mixture.means,
        "whiteners": mixture.whiteners,
        "weights": mixture.weights,
        "owners": mixture.owners,
        "background": mixture.background,
        "middles": labeller.middles,
        "spreads": labeller.spreads,
        "total": labeller.total,
    }


def _require_mixture(record: Record, codes: int, axes: int) -> None:
    """A kernel would read beyond arrays that do not fit."""
    count = len(record["owners"])
    shapes = {
        "means": (count, axes),
        "whiteners": (count, axes, axes),
        "weights": (count,),
        "owners": (count,),
        "middles": (count, codes),
        "spreads": (count, codes),
    }
    require(count and all(record[name].shape == shape for name, shape in shapes.items()))
    require(record["owners"].dtype.kind == "i" and isinstance(record["background"], float))


def labeller_from(record: Record) -> Labeller:
    if "version1" in record:
        old = record["version1"]
        axes, codes = old["mixture"]["axes"].shape
        _require_mixture(old["mixture"], codes, axes)
        require(codes == len(old["codings"]) == len(old["names"]))
        return Version1Labeller(old)
    levels = {column: tuple(map(str, values)) for column, values in record["levels"].items()}
    sources = [Source(str(name), level, levels.get(name, ())) for name, level in record["sources"]]
    require(all(source.level in (None, *source.levels) for source in sources))
    codes, axes = record["axes"].shape
    _require_mixture(record, codes, axes)
    require(record["scales"].shape == (len(_SCALES), codes) and len(sources) == codes)
    require(record["mean"].shape == (codes,))
    known = None
    if saved := record["known"]:
        known = Known(str(saved["column"]), saved["classes"], saved["gains"], saved["shifts"])
        require(known.gains.shape == known.shifts.shape == (len(known.classes) + 1, codes))
    return MixtureLabeller(
        coding=Coding(sources, Scales(**dict(zip(_SCALES, record["scales"], strict=True))), known),
        mean=record["mean"],
        axes=record["axes"],
        mixture=Mixture(
            *(record[name] for name in ("means", "whiteners", "weights", "owners", "background"))
        ),
        middles=record["middles"],
        spreads=record["spreads"],
        total=bool(record["total"]),
    )

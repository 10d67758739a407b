"""A discovery as JSON values and arrays, and back. Columns go by name."""

import numpy as np

from subtui.discovery.alternative import Alternative, Discovery, Evidence
from subtui.discovery.coding import Coding, Known, Scales, Source
from subtui.discovery.labeller import Labeller, Labels
from subtui.discovery.mixture import Mixture
from subtui.discovery.version1 import Version1Labeller
from subtui.model.clustering import NOT_ASSESSED
from subtui.model.table import Table
from subtui.workspace.records import Record, require

_SCALES = "low", "high", "origin", "bend", "centre", "scale"


def discovery_record(discovery: Discovery, table: Table) -> Record:
    return {
        "alternatives": [_alternative_record(each, table) for each in discovery.alternatives],
        "segments": discovery.segments and _alternative_record(discovery.segments, table),
        "tried": discovery.tried,
        "complete": discovery.complete,
        "seconds": discovery.seconds,
        "notes": discovery.notes,
        "reasons": discovery.reasons,
        "categories": discovery.categories,
    }


def discovery_from(record: Record, table: Table) -> Discovery:
    return Discovery(
        alternatives=tuple(_alternative_from(each, table) for each in record["alternatives"]),
        segments=record["segments"] and _alternative_from(record["segments"], table),
        tried=int(record["tried"]),
        complete=bool(record["complete"]),
        seconds=float(record["seconds"]),
        notes=tuple(map(str, record["notes"])),
        reasons=tuple(map(str, record["reasons"])),
        categories=tuple(map(str, record["categories"])),
    )


def labellers_from(record: Record) -> dict[str, Labels]:
    """Each answer's model by its name. They need no table."""
    answers = filter(None, [*record["alternatives"], record["segments"]])
    return {str(each["name"]): _labeller_from(each["levels"][each["level"]]) for each in answers}


def from_version1(record: Record) -> Record:
    """Version 1 only reported clusters with gaps, at one grain."""
    alternatives = [
        each
        | {
            "evidence": Evidence.SEPARATE,
            "follows_row_order": False,
            "levels": [{"version1": each["labeller"]}],
            "level": 0,
        }
        for each in record["alternatives"]
    ]
    return record | {
        "alternatives": alternatives,
        "segments": None,
        "reasons": [],
        "categories": [],
    }


def _alternative_record(alternative: Alternative, table: Table) -> Record:
    return {
        "name": alternative.name,
        "telling": table.names(alternative.telling),
        "labels": alternative.labels,
        "evidence": alternative.evidence,
        "strength": alternative.strength,
        "stability": alternative.stability,
        "follows_row_order": alternative.follows_row_order,
        "levels": [_labeller_record(level) for level in alternative.levels],
        "level": alternative.levels.index(alternative.labeller),
    }


def _alternative_from(record: Record, table: Table) -> Alternative:
    telling, labels = tuple(map(table.find, record["telling"])), record["labels"]
    levels = tuple(map(_labeller_from, record["levels"]))
    require(telling and labels.shape == (table.size,) and labels.min() >= NOT_ASSESSED)
    return Alternative(
        name=str(record["name"]),
        table=table,
        telling=telling,
        labels=labels,
        evidence=Evidence(record["evidence"]),
        strength=float(record["strength"]),
        stability=float(record["stability"]),
        labeller=levels[record["level"]],
        levels=levels,
        follows_row_order=bool(record["follows_row_order"]),
    )


def _labeller_record(labeller: Labels) -> Record:
    if isinstance(labeller, Version1Labeller):
        return {"version1": labeller.record}
    assert isinstance(labeller, Labeller)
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


def _labeller_from(record: Record) -> Labels:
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
    return Labeller(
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

"""A document of format version 1, as one of version 2."""

import numpy as np

from subtui.model.clustering import NOT_ASSESSED, clusters_of, flattened
from subtui.model.provenance import Evidence
from subtui.model.table import NO_ROWS
from subtui.workspace.saved.records import Record


def migrated(old: Record) -> Record:
    """Version 1 knew its table by the fingerprint alone, and did not number its blank rows."""
    first, view = old["stages"][0], old["view"]
    columns = {name for name, _, _ in first["roles"]}
    features = [name for name, role, _ in first["roles"] if role == "feature"]
    models: list[Record] = []

    def clustering(record: Record) -> Record:
        provenance = _provenance(record["origin"], columns, features)
        known = {"provenance": provenance, "scope": first["rows"], "unassessed": NO_ROWS}
        return record | known | {"labeller": None, "corrected": False}

    # `apply` knew the innermost alternatives by their plain names, so those keep them.
    named = max((i for i, stage in enumerate(old["stages"]) if stage["discovery"]), default=0)
    stages = [
        _stage(stage, "" if depth == named else f"before_drill_{depth + 1}_", models)
        for depth, stage in enumerate(old["stages"])
    ]
    results = list(map(clustering, old["results"]))
    truth = old["truth"] and clustering(old["truth"])
    marks = clustering(old["marks"])
    marks["provenance"] = {"kind": "marked", "colours": old["marks"]["origin"].get("colours", [])}
    keys = {"marks": ["marks", "marks"]} | {name: ["column", name] for name in columns}
    keys |= {truth["name"]: ["truth", truth["name"]]} if truth else {}
    keys |= {model["name"]: ["found", model["name"]] for model in models}
    keys |= {result["name"]: ["result", result["name"]] for result in results}
    return old | {
        "table": old["table"]
        | {"cells": old["table"]["columns"], "blank": NO_ROWS, "sheets": []}
        | dict.fromkeys(("signature", "keys", "codes")),
        "models": models,
        "has_all_models": not results and not marks["names"] and not _labels(first["roles"]),
        "stages": stages,
        "results": results,
        "truth": truth,
        "marks": marks,
        "view": {
            "tab": view.get("tab", ""),
            "focus": view.get("focus") or [],
            "result": keys.get(view.get("result")),
            "colour": _colour(view, keys, first["roles"]),
            "projection": None,
        },
    }


def _labels(roles: list[list[str]]) -> list[str]:
    return [name for name, _, reason in roles if reason == "--label"]


def _colour(view: Record, keys: dict[str, list[str]], roles: list[list[str]]) -> list[str] | None:
    if "colour" not in view:
        return ["column", _labels(roles)[0]] if _labels(roles) else ["marks", "marks"]
    if view["colour"] is None:
        return None
    kind, _, name = view["colour"].partition(" ")
    return ["column", name] if kind == "column" else keys.get(name, ["marks", "marks"])


def _provenance(origin: Record, columns: set[str], features: list[str]) -> Record:
    if "kept" in origin:
        whole = {key: value for key, value in origin.items() if key != "kept"}
        pruning = {"kept": origin["kept"], "stands_for": origin["stands_for"]}
        return {"kind": "pruned", "whole": _provenance(whole, columns, features), **pruning}
    run = None
    if "spec" in origin:
        run = {
            "kind": "run",
            "spec": origin["spec"],
            "seed": origin.get("seed", 0),
            "prepare": origin.get("prepare", "auto"),
            "seconds": origin.get("seconds", 0),
            "columns": origin.get("columns", features),
            "in_view": "columns" in origin,
            "categories": [],
            "remark": "",
        }
    if origin.get("source") in columns:
        return {"kind": "column", "column": origin["source"]}
    if run and "source" not in origin:
        return run
    return {"kind": "imported", "path": origin.get("source"), "run": run, "numbered": False}


def _stage(old: Record, prefix: str, models: list[Record]) -> Record:
    hierarchy, discovery = old["hierarchy"], old["discovery"]
    if discovery:
        alternatives = [
            _alternative(each, prefix, old["rows"], models) for each in discovery["alternatives"]
        ]
        known = {"alternatives": alternatives, "segments": None, "reasons": [], "categories": []}
        discovery = discovery | known
    return old | {
        "settings": old["settings"] | {"score": old["settings"]["score"] or "custom"},
        "guide": None,
        "found": hierarchy and hierarchy["found"],
        "hierarchy": hierarchy and hierarchy | {"measure": old["settings"]["similarity"]},
        "discovery": discovery,
    }


def _alternative(old: Record, prefix: str, scope: object, models: list[Record]) -> Record:
    """Version 1 only reported clusters with gaps, at one grain."""
    name, clusters = prefix + old["name"], clusters_of(old["labels"], ())
    rows, starts = flattened([cluster.rows for cluster in clusters])
    labeller = {"version1": old["labeller"]}
    numbers = range(int(old["labeller"]["mixture"]["owners"].max()) + 1)
    known = {
        "kind": "alternative",
        "numbered": True,
        "accuracy": None,
        "familiar": None,
        "gate": None,
    }
    models.append({"name": name, "labeller": labeller, "names": list(map(str, numbers)), **known})
    return {
        "name": name,
        "provenance": {
            "kind": "discovered",
            "telling": old["telling"],
            "evidence": Evidence.SEPARATE,
            "strength": old["strength"],
            "stability": old["stability"],
            "levels": [labeller],
            "follows_row_order": False,
        },
        "names": [cluster.name for cluster in clusters],
        "columns": [old["telling"]] * len(clusters),
        "rows": rows,
        "starts": starts,
        "scope": scope,
        "unassessed": np.flatnonzero(old["labels"] == NOT_ASSESSED),
        "labeller": labeller,
        "corrected": False,
    }

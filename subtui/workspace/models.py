"""A workspace's clusterings as models for new rows."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from subtui.explain.models import Model, model_of
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.text import unused_name
from subtui.workspace.state import Kind, Workspace

_FIRST = Kind.FOUND, Kind.MARKS, Kind.COLUMN, Kind.RESULT


def modelled(workspace: Workspace) -> list[Clustering]:
    """Those that `apply` gives, the user's own before algorithms' results."""
    candidates = dict(workspace.candidates)
    if (key := workspace.view.result) and (studied := workspace.clustering(key)):
        candidates.setdefault(key, studied)  # which may be a column that --label does not name
    listed = candidates.items()
    return [each for kind in _FIRST for key, each in listed if key.kind is kind and len(each)]


def models_of(workspace: Workspace, clusterings: Iterable[Clustering]) -> list[Model]:
    """Of those that can have one, each under a name of its own."""
    models: dict[str, Model] = {}
    for clustering in clusterings:
        with suppress(InputError):
            model = model_of(workspace.whole, clustering)
            name = unused_name(model.name, models)
            models[name] = replace(model, name=name)
    return list(models.values())

"""What `apply` needs as records, and back."""

from subtui.explain.familiar import Familiar
from subtui.explain.models import Kind, Model
from subtui.workspace.saved.labellers import labeller_from, labeller_record
from subtui.workspace.saved.records import Record, require

_FIGURES = "low", "high", "small", "large", "middle"


def model_record(model: Model) -> Record:
    familiar = model.familiar
    return {
        "name": model.name,
        "kind": model.kind,
        "labeller": labeller_record(model.labeller),
        "names": list(model.names),
        "numbered": model.numbered,
        "accuracy": model.accuracy,
        "familiar": familiar and _familiar_record(familiar),
        "gate": model.gate and labeller_record(model.gate),
    }


def _familiar_record(familiar: Familiar) -> Record:
    figures = {name: getattr(familiar, name) for name in _FIGURES}
    return {"columns": list(familiar.columns), "reach": familiar.reach, **figures}


def model_from(record: Record) -> Model:
    labeller, familiar = labeller_from(record["labeller"]), record["familiar"]
    require(len(record["names"]) >= labeller.count)
    if familiar:
        columns = list(map(str, familiar["columns"]))
        shape = labeller.count + 1, len(columns)
        require(all(familiar[name].shape == shape for name in _FIGURES))
        require(familiar["reach"].shape == (2, *shape))
        familiar = Familiar(columns, familiar["reach"], *map(familiar.get, _FIGURES))
    return Model(
        name=str(record["name"]),
        kind=Kind(record["kind"]),
        labeller=labeller,
        names=list(map(str, record["names"])),
        numbered=bool(record["numbered"]),
        accuracy=None if record["accuracy"] is None else float(record["accuracy"]),
        familiar=familiar,
        gate=record["gate"] and labeller_from(record["gate"]),
    )

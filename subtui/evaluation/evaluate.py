"""Everything that can be said about one clustering."""

from dataclasses import dataclass

from subtui.evaluation.criteria import Quality, assess
from subtui.evaluation.diagnoses import Diagnosis, diagnose
from subtui.evaluation.external import MEASURES, measure
from subtui.model.clustering import Clustering, from_column
from subtui.model.progress import Progress, Work
from subtui.model.table import Table
from subtui.parallel import Pool


@dataclass(frozen=True)
class Standard:
    """What results are measured against: true clusters, and the classes of a label column."""

    truth: Clustering | None = None
    classes: Clustering | None = None

    @classmethod
    def of(cls, table: Table, truth: Clustering | None) -> "Standard":
        label = table.chosen_label
        return cls(truth, None if label is None else from_column(table, label))

    @property
    def against(self) -> dict[str, str | None]:
        """For each measure, the name of what it uses."""
        first, rest = self.classes or self.truth, self.truth or self.classes
        used = {name: first if name in MEASURES[:3] else rest for name in MEASURES}
        return {
            name: each.name if each and name != "coverage" else None for name, each in used.items()
        }

    @property
    def caption(self) -> str:
        first, rest = self.against["f1"], self.against["ce"]
        if first == rest:
            return (
                f"measured against {first}" if first else "no --truth or --label to measure against"
            )
        return f"f1, accuracy and entropy are against {first}; the rest against {rest}"


@dataclass(frozen=True, eq=False)
class Evaluation:
    quality: Quality
    diagnoses: list[Diagnosis]
    standard: Standard
    external: dict[str, float | None]


def evaluate(
    table: Table, clustering: Clustering, standard: Standard, pool: Pool
) -> Work[Evaluation]:
    """Yields the `Quality` as a partial result."""
    quality = yield from assess(table, clustering, pool)
    yield Progress("measuring", partial=quality)
    external = measure(table, clustering, standard.truth, standard.classes)
    return Evaluation(quality, diagnose(quality), standard, external)

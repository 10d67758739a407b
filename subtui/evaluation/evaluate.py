"""Everything that can be said about one clustering."""

from dataclasses import dataclass, replace

import numpy as np

from subtui.evaluation.criteria import Quality, assess
from subtui.evaluation.diagnoses import Diagnosis, diagnose
from subtui.evaluation.external import MEASURES, Measures, measure, measure_each
from subtui.model.clustering import Cluster, Clustering, from_clusters, from_column
from subtui.model.progress import Progress, Work
from subtui.model.provenance import Imported, run_of
from subtui.model.table import Table, cached_by_table
from subtui.model.text import count
from subtui.parallel import Pool

_MARGIN = 0.02  # by which a measure has to beat its chance level: about what two shuffles differ by


@dataclass(frozen=True)
class Standard:
    """What results are measured against: true clusters, and the classes of a label column."""

    truth: Clustering | None = None
    classes: Clustering | None = None

    @classmethod
    def of(cls, table: Table, truth: Clustering | None) -> Standard:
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
    """Beside its `external` measures are those of one cluster of everything, which is `trivial`;
    and its own if its rows are `shuffled`."""

    quality: Quality
    diagnoses: list[Diagnosis]
    standard: Standard
    external: Measures
    trivial: Measures
    shuffled: Measures

    def chance(self, name: str) -> float | None:
        """What a measure gives for knowing nothing. Coverage has no such level."""
        levels = [
            level for each in (self.trivial, self.shuffled) if (level := each[name]) is not None
        ]
        return max(levels) if levels and name != "coverage" else None

    @property
    def no_better_than_chance(self) -> list[str]:
        """The names of those measures."""
        return [
            name
            for name, value in self.external.items()
            if value is not None
            and (level := self.chance(name)) is not None
            and value < min(level + _MARGIN, 1)
        ]

    @property
    def warnings(self) -> list[str]:
        """What its measures would mislead about, and why its run fell short."""
        run = run_of(provenance := self.quality.clustering.provenance)
        found = [f"It has {run.remark}."] if run and run.remark else []
        if isinstance(provenance, Imported) and provenance.empty:
            found.append(f"It came with {count(provenance.empty, 'empty cluster')}, now left out.")
        if isinstance(provenance, Imported) and provenance.is_reread:
            found.append("It was made when the file was read less exactly, of the same records.")
        if empty := self.no_better_than_chance:
            found.append(f"By {', '.join(empty)} it does no better than a trivial or shuffled one.")
        return found


def evaluate(
    table: Table, clustering: Clustering, standard: Standard, pool: Pool
) -> Work[Evaluation]:
    """Yields the `Quality` as a partial result."""
    quality = yield from assess(table, clustering, pool)
    yield Progress("measuring", partial=quality)
    trivial, truth, classes = _baselines(table, standard)
    standards = [(standard.truth, standard.classes), (truth, classes)]
    external, shuffled = measure_each(table, clustering, quality.cells, standards, pool)
    return Evaluation(quality, diagnose(quality), standard, external, trivial, shuffled)


@cached_by_table
def _baselines(
    table: Table, standard: Standard
) -> tuple[Measures, Clustering | None, Clustering | None]:
    """The trivial clustering's measures; and the truth and the classes on shuffled rows.

    Shuffling those gives the same as shuffling a result, which may be far larger.
    """
    moved = np.arange(table.size)
    moved[table.rows] = np.random.default_rng(0).permutation(table.rows)

    def shuffled(known: Clustering | None) -> Clustering | None:
        if known is None:
            return None
        clusters = (replace(each, rows=np.sort(moved[each.rows])) for each in known.clusters)
        return from_clusters(known.name, clusters, known.provenance, table)

    whole = from_clusters("trivial", [Cluster(table.rows, table.features)], Imported(), table)
    trivial = measure(table, whole, standard.truth, standard.classes)
    return trivial, shuffled(standard.truth), shuffled(standard.classes)

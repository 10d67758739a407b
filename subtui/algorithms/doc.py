"""DOC (Procopiuc, Jones, Agarwal and Murali, SIGMOD 2002)."""

import math
from dataclasses import dataclass

import numpy as np

from subtui import kernels
from subtui.algorithms.base import Data
from subtui.algorithms.peeling import Peeling, Remaining
from subtui.model.clustering import Cluster
from subtui.model.progress import Progress, Work

_MOST_SAMPLES = 1024
_SHRUNK = 0.5  # alpha is of the remaining rows, but of no fewer than this share of all


@dataclass(frozen=True)
class Doc(Peeling):
    """Boxes around random rows, in the columns where a random sample is near them."""

    name = "doc"

    def run(self, data: Data) -> Work[list[Cluster]]:
        assert self.width
        size = max(1, int(math.log(2 * data.width) / -math.log(2 * self.beta)))
        trials = math.ceil(min(_MOST_SAMPLES, (2 / self.alpha) ** min(size, 12) * math.log(4)))
        left, rng, found = Remaining(data), data.rng(), list[Cluster]()
        while len(left) >= max(2, self.alpha * data.size):
            least = max(2, math.ceil(self.alpha * max(len(left), _SHRUNK * data.size)))
            rule = kernels.boxes.BoxRule(float(self.width), self.gain, least)
            best, winner, chosen = -np.inf, -1, np.zeros(data.width, bool)
            for pivot in rng.permutation(len(left))[: int(2 / self.alpha)].tolist():
                samples = rng.integers(len(left), size=(trials, size))
                score = kernels.boxes.by_sampling(left.values, pivot, rule, samples, best, chosen)
                if score > best:
                    best, winner = score, pivot
            if winner < 0:
                break
            found.append(left.peel(winner, chosen, self.width))
            yield Progress("doc", data.size - len(left), data.size)
        return found

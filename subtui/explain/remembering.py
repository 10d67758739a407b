"""A cache that ends with its clustering. `lru_cache` would keep every table alive."""

from collections.abc import Callable
from functools import wraps

from subtui.geometry.prepare import Prepared
from subtui.model.clustering import Clustering

type OfClustering[Value] = Callable[[Prepared, Clustering], Value]


def cached_by_clustering[Value](function: OfClustering[Value]) -> OfClustering[Value]:
    @wraps(function)
    def cached(prepared: Prepared, clustering: Clustering) -> Value:
        known, key = clustering.derived_values, (function.__qualname__, prepared)
        if key not in known:
            known[key] = function(prepared, clustering)
        return known[key]

    return cached

"""Union-find, for other kernels."""

from typing import Any

from subtui.kernels.jit import helper
from subtui.model.arrays import Array


@helper
def root(parent: Array, node: Any) -> Any:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node

"""python -m benchmarks [PART...] prints the tables of docs/performance.md.

The part `ablations`, which only runs when it is named, prints the one in docs/methods.md.
"""

import sys
from importlib import import_module

import benchmarks.measuring  # noqa: F401  (it limits the libraries' threads before they load)

PARTS = "search", "graphs", "accuracy", "discovery", "explaining", "outliers"
PARTS += "algorithms", "scale", "cores", "features", "screens"

if __name__ == "__main__":  # Dask's workers import this module too
    for part in sys.argv[1:] or PARTS:
        module, _, function = part.partition(".")
        getattr(import_module(f"benchmarks.{module}"), function or "main")()

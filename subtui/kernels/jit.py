"""The one place that sets numba's options."""

from collections.abc import Callable
from typing import Any

from numba import njit

# Sums may be reordered so that they vectorise; NaN and infinity keep their meaning.
_REORDER = {"reassoc", "contract", "arcp", "nsz"}
_COMMON = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def _cached[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    try:
        return njit(cache=True, **_COMMON, **options)(function)
    except RuntimeError:  # no writable folder for the cache: compile on every run
        return njit(**_COMMON, **options)(function)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls."""
    return _cached(function)


def summing_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function whose time goes into floating-point sums."""
    return _cached(function, fastmath=_REORDER)


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call."""
    return njit(no_cpython_wrapper=True, **_COMMON)(function)


def summing_helper[Function: Callable[..., Any]](function: Function) -> Function:
    return njit(no_cpython_wrapper=True, fastmath=_REORDER, **_COMMON)(function)

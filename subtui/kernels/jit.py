"""The one place that sets numba's options."""

from collections.abc import Callable
from typing import Any

from numba import njit

from subtui.kernels.store import KernelCache

# Sums may be reordered so that they vectorise; NaN and infinity keep their meaning.
_REORDER = {"reassoc", "contract", "arcp", "nsz"}
_COMMON = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def _cached[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    dispatcher = njit(**_COMMON, **options)(function)
    dispatcher._cache = KernelCache(function)  # where `cache=True` would put numba's own
    return dispatcher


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

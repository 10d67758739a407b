"""How much chance can give."""

from statistics import NormalDist

from subtui.discovery import parameters


def z_beyond_chance(tries: float) -> float:
    """The standard deviations that the best of so many tries exceeds only as a false alarm."""
    return -NormalDist().inv_cdf(parameters.FALSE_ALARMS / tries)

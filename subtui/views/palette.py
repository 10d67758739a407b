"""Colours, as 0xRRGGBB. The first six of each palette stay apart for colour-blind readers."""

import numpy as np

from subtui.model.arrays import Array

ON_DARK: tuple[int, ...] = (0x56B4E9, 0xF0743E, 0x2FC497, 0xDD8BC0, 0x7F86FF, 0xD9CDA0)
ON_DARK += (0x7FE3E3, 0xA2B53A, 0xB57BEA, 0xF26B82, 0xC08F55, 0xA6E6A1)
ON_LIGHT: tuple[int, ...] = (0x0072B2, 0xD55E00, 0x008A63, 0xB8508A, 0x4436A8, 0x7A6A35)
ON_LIGHT += (0x1499A8, 0x6B8000, 0x8A3FD1, 0xC42D48, 0x8A5220, 0x3D9A3A)

# Ordered colours, from low to high: each stands out more from the page than the one before.
RAMP_ON_DARK = 0x5A54C8, 0x3F86D9, 0x2FB4B0, 0x5CCB5F, 0xC9D63C, 0xFFF3B0
RAMP_ON_LIGHT = 0xD9B23A, 0x7DB043, 0x24A088, 0x2479A8, 0x3D4699, 0x3B0F52
RAMP = 1 << 20  # the palette entry of the first of those, beyond any class's


def blend(a: int, b: int, share: float) -> int:
    """`share` of the way from a to b."""
    channels = (
        round((a >> s & 255) * (1 - share) + (b >> s & 255) * share) << s for s in (16, 8, 0)
    )
    return sum(channels)


def on_paper(entry: int) -> int:
    """The colour of a palette entry in a figure."""
    return RAMP_ON_LIGHT[entry - RAMP] if entry >= RAMP else ON_LIGHT[entry % len(ON_LIGHT)]


def plane_colours(points: Array, light: bool = False) -> Array:
    """A perceptually even 2-D colour map: a tilted square of the Oklab colour space."""
    x, y = points - 0.5
    a, b = 0.155 * (x + y), 0.175 * (y - x)
    lightness = (0.58 if light else 0.73) + 0.8 * b * (0.6 if light else 1) - 0.15 * a
    cones = np.array([[1, 0.39634, 0.21580], [1, -0.10556, -0.06385], [1, -0.08948, -1.29149]])
    primaries = [
        [4.07674, -3.30771, 0.23097],
        [-1.26844, 2.60976, -0.34132],
        [-0.0042, -0.70342, 1.70761],
    ]
    linear = np.clip(primaries @ (cones @ np.array([lightness, a, b])) ** 3, 0, 1)
    encoded = np.where(linear < 0.00313, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.array([1 << 16, 1 << 8, 1]) @ np.round(255 * encoded).astype(np.int64)

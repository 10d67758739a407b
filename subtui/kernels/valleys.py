"""The deepest dip between two peaks of a histogram."""

import numpy as np

from subtui.kernels.jit import kernel
from subtui.model.arrays import Array


@kernel
def deepest(totals: Array, widths: Array, found: Array) -> None:
    """For each line of running totals: the deviance, the middle, the dip and the peak.

    A window is compared with the fullest window of its width on either side; the emptier of those
    two is the peak. If the density had one mode, the peak would hold no more than the window.

    `totals` is float64, lines × (bins + 1), and `widths` (intp) lists the windows' widths in bins.
    `found` is float64, lines × 4, and starts as zeros.
    """
    bins = totals.shape[1] - 1
    right = np.empty(bins + 1)
    for line in range(len(totals)):
        total, best = totals[line], found[line]
        for width in widths:
            right[bins - width + 1] = left = 0.0
            for start in range(bins - width, -1, -1):
                right[start] = max(right[start + 1], total[start + width] - total[start])
            for start in range(width, bins - 2 * width + 1):
                left = max(left, total[start] - total[start - width])
                dip, peak = total[start + width] - total[start], min(left, right[start + width])
                if peak > dip and 1.4 * (peak - dip) ** 2 >= best[0] * (peak + dip):
                    both = (peak + dip) / 2
                    deviance = 2 * (peak * np.log(peak / both) + dip * np.log(dip / both + 1e-300))
                    if deviance >= best[0]:
                        best[0], best[1], best[2], best[3] = deviance, start + width / 2, dip, peak

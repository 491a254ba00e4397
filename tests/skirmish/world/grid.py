"""An oracle for routes: a flood fill of a fine grid."""

import numpy as np

CELL = 0.05


def clearance(x, y, segments):
    """Metres from each point to the nearest of some segments."""
    least = np.full(np.shape(x), np.inf)
    for (ax, ay), (bx, by) in segments:
        dx, dy = bx - ax, by - ay
        share = np.clip(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy), 0, 1)
        least = np.minimum(least, np.hypot(x - ax - share * dx, y - ay - share * dy))
    return least


def flooded(free, cell):
    """The cells that can be reached from one. Whole runs of free cells are filled at once, across and then down."""
    reached = np.zeros_like(free)
    reached[cell], count = True, 0
    runs = [np.cumsum(~free, axis) * max(free.shape) + np.indices(free.shape)[1 - axis] for axis in (0, 1)]
    while count != (count := reached.sum()):
        for run in runs:
            reached = free & np.isin(run, run[reached], kind="table")
    return reached

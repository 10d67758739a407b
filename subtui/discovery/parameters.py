"""The parameters of discovery. docs/methods.md says how the stages use them.

A number that only makes one computation exact or quick enough stands beside that computation.
"""

# What counts as enough

LEAST_ROWS = 8
"""Fewer rows, or distinct values, cannot show that they keep together."""
SHAPE_ROWS = 100
"""Fewer rows cannot show a spiral, a parity or any other shape."""
NEGLIGIBLE, SMALL = 0.05, 0.15
"""Shares of the rows, or of a variance: one that is next to nothing, and one that is a fringe."""
SURE = 3.0
"""Standard deviations at which one valley, or one difference, is beyond doubt."""
FALSE_ALARMS = 0.02
"""How often chance may pass any one search of a table: for links, for dips or for views."""
GAP = 0.75
"""A valley is a gap if it is this much emptier than the clusters on its sides."""
SEPARATE = 0.85
"""Clusters are separate if their valleys are this deep on average, as Gaussians 4.8σ apart are."""
MOSTLY = 0.5
"""The share at which a clustering repeats another, or a column shows it as the best one does."""
UNEXPLAINED = 0.3
"""A curve or a grid accounts for the data if it leaves this share of what a line or chance does."""
FAITHFUL = 0.98
"""The share of the sample that a saved model has to give the labels that were chosen."""

# Coding and axes

TAIL = 4.0
"""Standard deviations beyond which values are compressed, so that no few cells rule a view."""
FEW, MANY = 12, 20
"""Axes. A few can be searched in full and modelled. Among many, most are noise."""
WIDE = 100
"""With more codes than this, no one column's ties show in a view's axes."""
WHITENINGS, SHARPENINGS = (0.0, 0.5, 1.0), (0.0, -1.0, -2.0)
"""Powers of its spread that each axis is divided by. The first show shape behind size; the second
hide the lattice that columns of few values make."""

# Proposing and choosing

NEIGHBOURS, CLOSE_NEIGHBOURS = 30, 10
"""Neighbours in the graph that proposes, and in the one that has to leave every gap open."""
RESOLUTIONS = 2.0, 1.0, 0.5, 0.25, 0.1, 0.03
"""Of graph communities: from more clusters than a table has, to its connected parts."""
COUNTS, TESTED_COUNTS = (2, 3, 4, 5, 6, 8, 10, 13, 17), (2, 3, 4, 6, 9)
"""Numbers of clusters: of the mixtures that are proposed, and of the test's k-means."""
SHARPNESS = 4
"""The power of an agreement in a vote, so that only close agreement counts."""
FAVOURED = 0.1
"""A mixture's vote falls by e for each such share of its family that fits better."""
SUPPORT = 0.1
"""The power of a candidate's valleys in its merit. Real classes often have none, so it is low."""
THREAD = 1.25
"""A curve has at most this many joints for each piece, and is this much longer than its span."""

# Testing

WINDOW = 0.16
"""The width of the window that counts rows between two centres, as a share of their distance."""
BLUR = 0.1
"""Noise, in standard deviations, that hides the fine grain of a table and of its twins."""
CAMPS = 0.6
"""The most correlation that twins put behind two 0/1 codes. With more, the rows are in camps."""
ALLOWANCE = 0.4
"""No twin is a true copy, so the valleys that chance gives are taken to be this much surer."""
EXCESS = 0.3
"""What a view's valleys have to exceed those by, besides the twins' own scatter."""

# Limits on the time, the memory and the length of the answer

SAMPLE_ROWS = 2000
"""Rows that clusters are sought in. Twice as many are slower, and no more accurate."""
SURVEY_ROWS, SURVEY_CELLS = 50_000, 2_000_000
"""Rows, and at most cells, that are scanned for rare groups: 0.1% of them is still 50 rows."""
MOST_AXES, AXES_CELLS = 30, 40_000_000
"""Axes of a view, and the cells that they are fitted to. A faint axis takes many rows to find."""
TWINS, MOST_TWINS = 4, 12
"""Twins in a round, and in all rounds of a view that is close to the bar."""
MOST_PAIRED = 2500
"""Columns that are compared in pairs. Time and memory grow with the square."""
MOST_VIEWS, MOST_CLUSTERS = 12, 200
"""Blocks, and dips, that are examined; and what --clusters takes."""
MOST_ALTERNATIVES, MOST_LEVELS, MOST_SEGMENTS = 6, 5, 6
"""What an analyst can keep apart."""

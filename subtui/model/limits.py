"""Limits that several layers have to know, and the screen before anything heavy is imported."""

MAX_CELLS = 1_000_000_000  # in memory at once: 8 GB
MAX_EXPRESSION = 100_000  # characters: room for a list of some thousand identifiers

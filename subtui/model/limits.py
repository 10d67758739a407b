"""Limits that the screen has to know before anything heavy is imported."""

MAX_EXPRESSION = 100_000  # characters: room for a list of some thousand identifiers

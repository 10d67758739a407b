"""Scores, the lattice walk, similarity and grouping."""

"""Plots in character cells."""

"""Figures, the HTML report and labelled tables."""

"""Column preparation and projections."""

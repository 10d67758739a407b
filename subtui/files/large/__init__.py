"""Tables that are too large to hold. Their numbers stay on disk, and are read in batches."""

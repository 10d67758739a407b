"""The open table, its results, selection, undo and jobs."""

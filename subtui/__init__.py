"""Find, compare and explain the ways a table's rows group."""

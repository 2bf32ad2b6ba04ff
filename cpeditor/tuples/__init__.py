"""Tuple indexing, feasible tuples and the compiled search."""

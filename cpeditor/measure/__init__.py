"""Measures of a suite: coverage, diversity, and the orders that they suggest."""

"""Judging suites by running code: coverage, mutants and statistics."""

"""Generating, reading and exporting the suite."""

"""Whole jobs, which every front end calls."""

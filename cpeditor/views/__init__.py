"""Plots and scenes that need no window."""

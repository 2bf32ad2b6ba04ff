"""The parts of `suites.py`. They import nothing from cpeditor, so they can judge it."""

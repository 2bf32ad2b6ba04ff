"""Models, suites and expressions as immutable data."""

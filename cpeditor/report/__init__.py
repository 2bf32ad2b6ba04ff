"""The report for reviewers, as HTML or PDF."""

"""The tree of parameters, categories and choices."""

"""Writing the suite to a file, in a format chosen with a preview."""

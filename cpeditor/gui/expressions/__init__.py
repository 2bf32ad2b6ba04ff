"""Fields for expressions, and the plainer fields that they are built on."""

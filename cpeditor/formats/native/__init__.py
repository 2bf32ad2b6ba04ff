"""The YAML model file."""

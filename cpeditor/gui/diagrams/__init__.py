"""The constraint graph and the classification tree, on screen."""

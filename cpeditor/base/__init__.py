"""Problems, progress, limits and files: what every other layer needs."""

"""The manual, shown offline."""

"""Every key of the selected element."""

"""The frames that each criterion asks for."""

"""Microsoft PICT's models."""

"""The document's life on disk: opening, saving, outside changes and recovery."""

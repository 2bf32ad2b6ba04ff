"""What every panel is built from. Nothing here knows a document or a window."""

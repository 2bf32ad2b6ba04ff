"""The Diversity tab."""

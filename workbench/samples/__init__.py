"""Synthetic sample projects, generated on demand and imported through the real readers."""

"""Requalifying: starting a new round, and comparing two."""

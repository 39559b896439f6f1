"""Importing evidence: plan the import, then store and record it."""

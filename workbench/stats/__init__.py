"""Intervals, bounds and percentiles."""

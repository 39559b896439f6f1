"""Builders of synthetic evidence and facts, for any test to use."""

"""Pure functions from facts to metrics, findings and tables."""

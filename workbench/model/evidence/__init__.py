"""What was observed: bundles, runs, record checks and tables."""

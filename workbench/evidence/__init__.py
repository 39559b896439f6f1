"""What was observed: bundles, runs, checks and problems, and the store of their files."""

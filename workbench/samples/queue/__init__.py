"""The sample of a queue robot, whose records are checked by reconciliation."""

"""The qualification sprint: binding, trials, coverage, faults, deployment and economics."""

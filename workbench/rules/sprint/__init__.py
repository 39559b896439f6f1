"""The sprint's rules: identification, risk, coverage, deployment and economics."""

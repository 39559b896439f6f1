"""The Back-Office Automation Reliability Index v0.1."""

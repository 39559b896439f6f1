"""The harness's annex, as blocks for the window and the report."""

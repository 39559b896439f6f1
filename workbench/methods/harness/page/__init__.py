"""The harness's page of the window."""

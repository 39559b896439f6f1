"""The pilot's page of the window."""

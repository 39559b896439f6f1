"""BEIS's page of the window."""

"""A toy method: the share of checks that pass must reach an agreed target."""

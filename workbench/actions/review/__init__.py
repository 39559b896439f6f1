"""Reviewing what will leave in a scrubbed pack, and reviewing a finished pack."""

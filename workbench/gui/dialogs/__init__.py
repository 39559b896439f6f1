"""Dialogs. Each opens without blocking, and acts when it is accepted."""

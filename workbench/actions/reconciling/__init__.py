"""Reconciling the trials with an export of the system of record."""

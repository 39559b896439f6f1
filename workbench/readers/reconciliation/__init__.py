"""Holding trials against the expected records and an export of the system of record."""

"""The Reconciliation step: the trials held against an export of the system of record."""

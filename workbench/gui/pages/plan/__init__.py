"""The Plan step: what is agreed with the customer before any trial."""

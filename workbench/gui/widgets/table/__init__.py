"""The table widget of every page, as Qt model and view."""

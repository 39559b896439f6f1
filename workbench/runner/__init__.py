"""Calling what a project names, once the user has agreed: commands, queries and requests."""

"""Exporting packs and working files, and closing a project out."""

"""Fitting tables and results files into a project: as new rows, known ones, or corrections."""

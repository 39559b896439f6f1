"""Guessing what a file is from its name, columns and values. People confirm each guess."""

"""Importing tables: telling new rows from corrections, and making records of them."""

"""Masking pictures, and finding the text in them."""

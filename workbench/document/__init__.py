"""Blocks and charts as data, with one renderer each for the window, the PDF and the DOCX."""

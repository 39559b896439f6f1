"""Typed blocks and charts that the window, the PDF and the DOCX each know how to draw."""

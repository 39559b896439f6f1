"""Writing the report as DOCX."""

"""The report as a document, and its PDF, DOCX and spreadsheet forms."""

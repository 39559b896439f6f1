"""The sections of the report, each a function from the assessment to blocks."""

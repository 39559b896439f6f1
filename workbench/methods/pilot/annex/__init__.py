"""The pilot's annex, as blocks for the window and the report, and its pack files."""

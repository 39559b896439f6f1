"""Tables that are saved as text: CSV, TSV, JSON and JSON Lines."""

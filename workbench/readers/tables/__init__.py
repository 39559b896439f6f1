"""Read any declared kind of table from CSV, TSV, XLSX, JSON or JSON Lines."""

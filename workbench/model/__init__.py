"""The data: what people stated, what was observed, and the journal. It reads no files."""

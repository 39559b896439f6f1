"""Sizes beyond which input is refused before memory or disk fills."""

MAX_RUNS = 100_000
MAX_ROWS = 2_000_000
MAX_DOCUMENT_BYTES = 512 * 2**20
MAX_DEPTH = 200
MAX_PIXELS = 100_000_000
MAX_UNPACKED_BYTES = 50 * 2**30

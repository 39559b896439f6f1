"""The evidence pack: its payload, bag, signatures and verification."""

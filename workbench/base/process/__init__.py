"""This process itself: its streams, its memory, what it loads, and its log of errors."""

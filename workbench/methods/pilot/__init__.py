"""The bounded measurement pilot: what one pinned configuration does on one population."""

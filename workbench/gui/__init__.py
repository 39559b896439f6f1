"""The Qt window. It shows and asks; no rule lives here."""

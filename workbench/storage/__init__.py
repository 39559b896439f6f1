"""A project on disk: its folder, journal, content store and recovery."""

"""The formats that a release promises: their schemas, and how they may change."""

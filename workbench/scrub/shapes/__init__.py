"""Finding personal data and secrets by their shape."""

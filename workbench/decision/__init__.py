"""From the methods' findings to one recommendation, and the sign-off on it."""

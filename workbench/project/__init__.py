"""What people stated, and the folder that keeps it."""

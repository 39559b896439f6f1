"""Parts that several added methods share."""

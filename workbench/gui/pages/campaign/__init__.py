"""The Campaign tab: planning trials and running them."""

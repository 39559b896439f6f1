"""The use cases, each written once for the window and the command line."""

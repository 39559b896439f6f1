"""What mappings need for other tools' exports: recognition, nested keys, states and retries."""

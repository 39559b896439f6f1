"""The rules that turn facts into metrics and findings. They use no clock and no files."""

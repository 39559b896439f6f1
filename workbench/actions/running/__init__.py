"""Running trials and collecting results from the system under test."""

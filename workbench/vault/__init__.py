"""The OS keyring and the signing identity."""

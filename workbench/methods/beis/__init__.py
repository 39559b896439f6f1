"""BEIS 0.1, the Enterprise Intelligence Standard: eleven metrics and no total."""

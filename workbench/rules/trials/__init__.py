"""The rules that judge runs: outcomes, cases, fault classes and their counts."""

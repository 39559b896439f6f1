"""The test plan that the customer agrees to."""

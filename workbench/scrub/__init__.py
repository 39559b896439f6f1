"""Making a copy of the facts that may leave the customer, and checking what leaves."""

"""The parts of the report that speak to the customer's decision maker, in their words."""

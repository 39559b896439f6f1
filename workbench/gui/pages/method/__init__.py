"""The base of an added method's page, and the tabs that methods share."""

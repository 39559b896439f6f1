"""One module a step of the sprint."""

"""Writing the coverage matrix and the economic model as workbooks."""

"""Reading the steps of a workflow from the files in which its tool defines it. Nothing is run."""

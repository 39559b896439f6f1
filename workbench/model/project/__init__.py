"""What people stated: the sections of `project.json`."""

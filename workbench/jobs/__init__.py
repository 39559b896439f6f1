"""Running long work in a child process, with progress and Cancel."""

"""Turn users' files into evidence records. One module or package a format."""

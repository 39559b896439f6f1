"""`bootstrap.py windows`: the Windows installer, built and tried on Linux with Wine."""

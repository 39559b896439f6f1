"""Real kills and real full disks, and the work that they are let loose on."""

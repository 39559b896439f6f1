"""The evidence pack: its payload, bag, signatures and verification."""

import warnings

# pyHanko imports DSA, which is never used here; users can do nothing about the notice.
warnings.filterwarnings("ignore", message="DSA is deprecated")

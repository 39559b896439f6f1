"""The Scrub review page: text, screenshots and retention."""

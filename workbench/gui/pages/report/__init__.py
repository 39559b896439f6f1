"""The Report page: preview, branding and export."""

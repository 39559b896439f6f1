"""Small tools that every layer uses: errors, files, records, progress and wording."""

"""Taking the rulings back: the facts as they were found, to be assessed beside those as ruled."""

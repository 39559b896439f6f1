"""What may leave of a text that nobody has read: ordinary words, known terms and plain figures."""

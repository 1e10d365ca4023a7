"""Evidence as words, JSON and pictures."""

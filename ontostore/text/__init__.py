"""Names, numbers and English, as text."""

"""Building the English word table: each open-class form with its readings and their features."""

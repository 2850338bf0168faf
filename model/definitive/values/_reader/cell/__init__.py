"""What one text could mean: a number, a date, a blank or only text."""

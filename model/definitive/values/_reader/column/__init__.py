"""What a column holds, decided from all of its cells."""

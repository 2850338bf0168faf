"""A model outside its graph: as a saved file, as a script, and as a copy."""

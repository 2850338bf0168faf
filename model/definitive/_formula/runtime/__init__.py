"""What compiled formulas call as they run: guarded operators, and the library of functions."""

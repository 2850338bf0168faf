"""`Model` and its `script`, as Python sees them."""

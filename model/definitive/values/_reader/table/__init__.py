"""From a whole text to rows and columns, for a new table or for a paste into an old one."""

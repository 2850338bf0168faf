"""A plug-in that runs definitions and actions in EDEN's order, and not by height."""

"""The connection between a page and its session: JSON in and out, and the way through Panel."""

"""A plug-in that holds a model to limits on time, size and memory."""

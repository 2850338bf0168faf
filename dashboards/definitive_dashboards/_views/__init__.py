"""One file for each view of a model. Each makes the JSON that `_static/views` draws."""

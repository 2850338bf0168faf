"""All that knows param: declarations, checks on inputs, references and watchers."""

"""The observables of one model, with its parts: edits by name, under the rules of their classes."""

"""Scout, which lays out windows, and DoNaLD, which draws in them. docs/screens.md describes both.

Their values are plain lists, as EDEN has always seen them. `render` turns those into SVG.
"""

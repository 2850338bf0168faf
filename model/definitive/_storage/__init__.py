"""A model outside its graph: as a saved file, as a script, and as a copy.

`writer` makes the text of a saved model, `reader` checks it and upgrades an old version, and
`loader` puts it into a model. `snapshots` holds a model's state in memory. `script_text` writes a
model as a script, and `standalone_script` as one that needs no class.
"""

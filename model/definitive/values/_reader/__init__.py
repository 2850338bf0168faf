"""The one reader: it turns text, as people type it and programs save it, into values.

It has three levels, and each uses the one before. `cell` says what one text could mean. `column`
chooses between those meanings, from all the cells of a column. `table` cuts a text into rows, and
finds the headings and the data among them.

Nothing is guessed. Where the text does not settle its meaning, the reader raises a `Question`.
"""

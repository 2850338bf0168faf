"""The one compiler: from a formula's tree to Python code.

The code is written afresh from the forms that we know. `price * count` becomes, in essence:

    s0 * s1 if s0 and s1 are ordinary numbers else multiply(meter, need(meter, s0), ...)

where `need` stops the formula if a source holds a fault, and `multiply` measures a result before it
builds it. `../code.py` explains the variables, and these two kinds of code: *quick* and *checked*.
The same code serves a formula by itself, a function, and a column.

Each file has a class that extends the one before: `names` says what a name means, `syntax` adds
Python's expressions, `calls` adds its calls, and `forms` adds ours, such as `prev`.
"""

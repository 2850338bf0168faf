"""`Model`: the engine, dressed as a `param.Parameterized`."""

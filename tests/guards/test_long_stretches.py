"""Python's compiler cannot be interrupted, so the fast path gives it only so much at once."""

from definitive import Model
from definitive._fast import writer


def test_long_formulas_are_compiled_a_few_at_a_time(monkeypatch):
    lengths, compiled = [], writer._compiled
    monkeypatch.setattr(writer, "_compiled", lambda s: lengths.append(len(s)) or compiled(s))
    model = Model()
    model.script.limits.seconds = 60
    model.script.run("".join(f"y{n} is {'a+' * 500}{n}\n" for n in range(100)))
    for a in range(20):
        model.a = a
    assert model.y99 == 19 * 500 + 99
    assert 0 < max(lengths) < 200_000

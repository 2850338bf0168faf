"""What is true of the engine between changes, whatever has befallen it."""

from definitive._engine.settle import settling_here
from definitive.values._faults import contagious


def check(model):
    observables = model._definitive
    graph, changes = observables.graph, observables.changes
    assert (changes.open, changes.lock.holder, graph.running, graph.fork) == (None,) * 4
    assert not any((graph.busy, graph.settling, graph.journal.nodes, graph.journal.olds))
    assert graph.is_settled
    assert (settling_here.get(), contagious.get(), observables.watchers.telling) == (None, None, ())
    assert 0 <= changes.history.undone <= len(changes.history.steps)
    assert all(len(s.journal.nodes) == len(s.journal.olds) for s in changes.history.steps)
    for name, node in graph.nodes.items():
        assert node.name == name
        assert node.given or node.dependents
        assert not node.due
        assert not graph.copies.is_edited(node)
        known = node.definition.names if node.definition else ()
        found = tuple(source.name for source in node.sources)
        assert (found[: len(known)] if node.tracked else found) == known
        for source in node.sources:
            assert source is graph.nodes[source.name]
            assert source.height < node.height
            assert node in source.dependents
        assert all(node in dependent.sources for dependent in node.dependents)

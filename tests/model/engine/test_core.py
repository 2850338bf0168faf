"""The core works by itself, and its boundaries hold where import rules cannot see."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

import definitive
import definitive.games
import definitive_dashboards
from definitive import CycleError
from definitive._engine.changes import Changes
from definitive._engine.node import Definition
from definitive._engine.settle import SettlingGraph
from definitive._limits.meter import Meter


class Sum(Definition):
    def __init__(self, *names):
        self.names = names

    def evaluate(self, graph, node):
        return sum(source.need() for source in node.sources)


class Nobody:
    calls_due = ()

    def note_entries(self, *_):
        pass

    drop_calls = note_entries


def test_the_core_settles_refuses_and_undoes_by_itself():
    changes = Changes(graph := SettlingGraph(Meter()), Nobody())
    changes.make("b", graph.define, graph.node("b"), Sum("a"))
    changes.make("c", graph.define, graph.node("c"), Sum("a", "b"))
    for n in range(20):
        changes.make("a", graph.assign, graph.node("a"), n)
    with pytest.raises(CycleError):
        changes.make("a", graph.define, graph.node("a"), Sum("c"))
    assert graph.nodes["c"].value == 38
    changes.undo_or_redo(back=True)
    assert graph.nodes["c"].value == 36


def files_with(package, pattern):
    root = Path(package.__file__).parent
    found = (path for path in root.rglob("*.py") if re.search(pattern, path.read_text("utf-8")))
    return {path.relative_to(root).as_posix() for path in found}


def test_only_the_graph_writes_a_node_and_only_the_transaction_makes_it_busy():
    # A `part` is in a formula's tree, which has a `value` too.
    fields = r"\w\.(value|given|definition|sources|height|due)(, [\w.]+)* = "
    assert files_with(definitive, rf"(?m)^ *(?!self\b|part\b)([\w.]+, )*\w*{fields}") == {
        "_engine/graph.py",
        "_engine/settle.py",
    }
    assert files_with(definitive, r"graph\.busy(, [\w.]+)* = ") == {"_engine/changes.py"}


def test_the_dashboards_and_the_games_do_not_reach_inside_a_model():
    inside = r"\._(definitive|observables)\b|(from|import) definitive\._(?!front\b)"
    assert files_with(definitive_dashboards, inside) == set()
    assert files_with(definitive.games, inside) == set()


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("definitive", "definitive_dashboards", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert len([*TopologicalSorter(imports).static_order()]) == len(graph.modules)

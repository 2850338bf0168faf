"""The only file that uses private names of param. All five are methods of `model.param`.

Param's public API cannot do their jobs. We override three:

`_register_watcher`
    Param keeps a model's watchers, and would call them as soon as it has stored a value, before the
    model has settled. It also refuses a watcher of any name that the class does not declare, and
    has no way to add a param to one instance. `watch` is public, but `.rx()`, references and
    `depends` all go past it to this method.
`_update_deps`
    Param calls this when the constructor has set the inputs and `on_init` methods are yet to run,
    and again after it has stored any value. It gives no other notice of either. The method itself
    moves the watchers of `@depends("settings.rate")` when `settings` is replaced.
`_spec_to_obj`
    Param refuses `@depends("plan.interest")`, since a table is no `Parameterized`.

We call the other two:

`_watch`
    A link must be brought up to date before any of the user's watchers of its source run, as
    param's own references are. `watch` refuses the precedence that this takes.
`_dispatch_event`
    Only param knows how to tell an `.rx()` expression of a change. It would do so on storing a
    value, but it may refuse to store the one that we have, such as a `Failure`.

`tests/model/param/test_param_api.py` checks each of these, and that no other file uses such a name.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from param.parameterized import Event, Parameters, Watcher


class Hooks(Parameters):
    """A namespace that passes param's private calls on to methods of our own."""

    def _register_watcher(self, action: str, watcher: Watcher, what: str = "value") -> None:
        self._on_watch(watcher, is_added=action == "append")

    def _update_deps(self, attribute: str | None = None, init: bool = False) -> None:
        if attribute is not None:
            self._on_store(attribute)
        elif not init or self._on_init():
            super()._update_deps(attribute, init)

    def _spec_to_obj(self, spec: Any, dynamic: bool = True, *rest: Any, **options: Any) -> Any:
        if dynamic and isinstance(spec, str) and "." in spec:
            spec = self._on_dotted_dependency(spec)
        return super()._spec_to_obj(spec, dynamic, *rest, **options)

    def _on_watch(self, watcher: Watcher, *, is_added: bool) -> None:
        """A watcher is being added or removed."""
        raise NotImplementedError

    def _on_init(self) -> bool:
        """The inputs are set. Returns whether param should set up the `depends` methods."""
        raise NotImplementedError

    def _on_store(self, name: str) -> None:
        """Param has stored a value."""
        raise NotImplementedError

    def _on_dotted_dependency(self, spec: str) -> str:
        """A method depends on something like "a.b". Returns what param should watch for it."""
        raise NotImplementedError


def move_watchers(model: Any) -> None:
    """Move the watchers of each `@depends("name.x")` to the object that `name` now holds."""
    model.param._update_deps()


def watch_first(owner: Any, function: Callable[..., None], names: list[str]) -> Watcher:
    """As `owner.param.watch`, but ahead of every watcher that was made by that."""
    watcher: Watcher = owner.param._watch(function, names, precedence=-1)
    return watcher


def wake_expression(model: Any, watcher: Watcher, event: Event) -> None:
    """Have param call the watcher that an `.rx()` expression has on this model."""
    model.param._dispatch_event([Watcher(**{**watcher._asdict(), "onlychanged": False})], event)

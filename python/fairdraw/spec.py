"""Specs, and the jobs that take several or none."""

import json
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

from . import _native
from .errors import InputError
from .logs import Draws, Log
from .results import Report
from .rule import Rule, Stream, listed, picture, run, streams


class Spec(Rule):
    """A loaded and checked spec. Make one with `load` or `parse`."""

    _handle: _native.Loaded

    def __init__(self, loaded: _native.Loaded, context: dict[str, Any] | None = None) -> None:
        self._handle, self._context = loaded, context or {}

    @property
    def items(self) -> list[str]:
        return self._handle.items

    @property
    def text(self) -> str:
        """Its TOML or JSON."""
        return self._handle.text

    def label(self, name: str) -> str:
        """The catalog's label for an item or a table, or else its name."""
        return self._handle.label(name)

    def __repr__(self) -> str:
        return f"<Spec {self._handle.name!r}>"

    def given(
        self,
        inputs: Mapping[str, int] | None = None,
        exclude: Sequence[str] = (),
        drop: str | None = None,
        state: _native.Randomizer | str | None = None,
    ) -> "Spec":
        """The same spec at these inputs, per drop, or from a player's state. Calls add up."""
        earlier_inputs, excluded = self._setting()
        values = {name: _whole(name, value) for name, value in (inputs or {}).items()}
        setting = {"inputs": earlier_inputs | values, "excluded": excluded + listed(exclude)}
        context = self._context | {"setting": setting}
        if drop is not None:
            context["drop"] = drop
        if state is not None:
            save = state.save() if isinstance(state, _native.Randomizer) else state
            context["save"] = json.loads(save)
        return Spec(self._handle, context)

    def _setting(self) -> tuple[dict[str, int], list[str]]:
        setting = self._context.get("setting", {})
        return setting.get("inputs", {}), setting.get("excluded", [])

    def _refuse_drop_and_state(self) -> None:
        if "save" in self._context:
            raise InputError("a new game starts afresh; to go on from a state, call its load(save)")
        if "drop" in self._context:
            raise InputError("a given drop is for questions; to play one, call roll(drop)")

    def randomizer(self, seed: int, stream: Stream = None) -> _native.Randomizer:
        """A new player, with any inputs and exclusions that were `given`."""
        self._refuse_drop_and_state()
        return _native.Randomizer(self._handle, seed, streams(stream), self._setting())

    def spawner(self, seed: int, stream: Stream = None) -> _native.Spawner:
        """Its level, ready to start, with any inputs and exclusions that were `given`."""
        self._refuse_drop_and_state()
        return _native.Spawner(self._handle, seed, streams(stream), self._setting())

    def check(self, saves_from: "Spec | None" = None, effort: float | None = None) -> Report:
        """Proves or refutes the promises, and that no save made under `saves_from` loses progress.

        See the report's `holds`.
        """
        return run("check", [self] if saves_from is None else [self, saves_from], effort=effort)

    def tune(
        self, vary: Sequence[str], goals: Sequence[str], effort: float | None = None
    ) -> Report:
        """Varies numbers to meet goals. The report's `spec` is the new text, for `parse`."""
        return run("tune", [self], vary=listed(vary), goals=listed(goals), effort=effort)

    def odds(self, effort: float | None = None) -> Report:
        """The drop-rate disclosure for players."""
        return run("odds", [self], effort=effort)

    def sources(self, item: object, effort: float | None = None) -> Report:
        """Where an item drops, best source first."""
        return run("sources", [self], items=[str(item)], effort=effort)

    def sweep(
        self, input: str, items: Sequence[object] = (), effort: float | None = None
    ) -> Report:
        """What each value of an input buys."""
        return run("sweep", [self], input=input, picture=picture(items, 1), effort=effort)

    def fit(self, log: Log | Draws, vary: Sequence[str], effort: float | None = None) -> Report:
        """The maximum-likelihood values of some of its numbers, with intervals."""
        return run("fit", [self], log, vary=listed(vary), effort=effort)


def _whole(name: str, value: float) -> int:
    if value != int(value):
        raise InputError(f"the input {name!r} is a whole number, not {value}")
    return int(value)


def load(preset_or_path: str | PathLike[str], **read: str | list[str]) -> Spec:
    """A preset, a TOML or JSON file, or a sheet. `read` settles what a sheet leaves open, as in `pick="each"`."""
    lists = {key: value if isinstance(value, list) else [value] for key, value in read.items()}
    pairs = [(key, value) for key, values in lists.items() for value in values]
    return Spec(_native.Loaded(preset_or_path, None, pairs))


def parse(spec: str | Mapping[str, Any], name: str = "spec") -> Spec:
    """TOML, JSON, or a dictionary of the same shape."""
    return Spec(_native.Loaded(name, spec if isinstance(spec, str) else json.dumps(spec, indent=1)))


def presets() -> dict[str, str]:
    """The built-in randomizers, each with a line about it."""
    return dict(_native.presets())


def compare(
    *specs: Spec | str,
    items: Sequence[object] = (),
    effort: float | None = None,
    full: bool = False,
) -> Report:
    """Specs side by side, each against the first."""
    loaded = [spec if isinstance(spec, Spec) else load(spec) for spec in specs]
    return run("compare", loaded, picture=picture(items, 1, full), effort=effort)


def identify(
    log: Log | Draws, candidates: Sequence[Rule | str] = (), effort: float | None = None
) -> Report:
    """Which candidate produced the log? By default, the presets and plain models."""
    rules = [rule if isinstance(rule, Rule) else load(rule) for rule in candidates]
    return run("identify", rules, log, effort=effort)


def fit(log: Log | Draws, effort: float | None = None) -> Report:
    """Weights, a Markov chain or a bag, whichever fits best. The report's `spec` is its text."""
    return run("fit", [], log, vary=[], effort=effort)

"""Specs, and the jobs that take several or none."""

import json
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

from . import _native
from .errors import InputError
from .logs import Draws, Log
from .results import Report
from .rule import Rule, listed, picture, run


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

    def randomizer(self, seed: int, stream: str | None = None) -> _native.Randomizer:
        """A new player, with any inputs and exclusions that were `given`."""
        self._refuse_drop_and_state()
        return _native.Randomizer(self._handle, seed, stream, self._setting())

    def spawner(self, seed: int, stream: str | None = None) -> _native.Spawner:
        """Its level, ready to start, with any inputs and exclusions that were `given`."""
        self._refuse_drop_and_state()
        return _native.Spawner(self._handle, seed, stream, self._setting())

    def check(self, saves_from: "Spec | None" = None) -> Report:
        """Proves or refutes the promises, and that no save made under `saves_from` loses progress.

        See the report's `holds`.
        """
        return Report(run("check", [self] if saves_from is None else [self, saves_from]))

    def tune(self, vary: Sequence[str], goals: Sequence[str]) -> Report:
        """Varies numbers to meet goals. The report's `spec` is the new text, for `parse`."""
        return Report(run("tune", [self], vary=listed(vary), goals=listed(goals)))

    def odds(self) -> Report:
        """The drop-rate disclosure for players."""
        return Report(run("odds", [self]))

    def sweep(self, input: str, items: Sequence[object] = ()) -> Report:
        """What each value of an input buys."""
        return Report(run("sweep", [self], input=input, picture=picture(items, 1)))

    def fit(self, log: Log | Draws, vary: Sequence[str]) -> Report:
        """The maximum-likelihood values of some of its numbers, with intervals."""
        return Report(run("fit", [self], log, vary=listed(vary)))


def _whole(name: str, value: float) -> int:
    if value != int(value):
        raise InputError(f"the input {name!r} is a whole number, not {value}")
    return int(value)


def load(preset_or_path: str | PathLike[str]) -> Spec:
    """A preset, a TOML or JSON file, or a sheet of weights."""
    return Spec(_native.Loaded(preset_or_path, None))


def parse(spec: str | Mapping[str, Any], name: str = "spec") -> Spec:
    """TOML, JSON, or a dictionary of the same shape."""
    return Spec(_native.Loaded(name, spec if isinstance(spec, str) else json.dumps(spec, indent=1)))


def presets() -> dict[str, str]:
    """The built-in randomizers, each with a line about it."""
    return dict(_native.presets())


def compare(*specs: Spec | str, items: Sequence[object] = ()) -> Report:
    """Specs side by side, each against the first."""
    loaded = [spec if isinstance(spec, Spec) else load(spec) for spec in specs]
    return Report(run("compare", loaded, picture=picture(items, 1)))


def identify(log: Log | Draws, candidates: Sequence[Rule | str] = ()) -> Report:
    """Which candidate produced the log? By default, the presets and plain models."""
    rules = [rule if isinstance(rule, Rule) else load(rule) for rule in candidates]
    return Report(run("identify", rules, log))


def fit(log: Log | Draws) -> Report:
    """Weights, a Markov chain or a bag, whichever fits best. The report's `spec` is its text."""
    return Report(run("fit", [], log, vary=[]))

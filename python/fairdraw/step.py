"""A rule written as a Python function."""

import math
import operator
import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from . import _native
from .errors import InputError
from .rule import Rule, Stream, streams

T = TypeVar("T")

#: A step that needs more calls than this has a state that grows without bound, or nearly.
MAX_CALLS = 2_000_000


class _NewRoll(BaseException):
    """Stops a step at its first roll beyond those being replayed. `except Exception` lets it by."""


class Dice:
    """Where a step gets all its luck."""

    def __init__(self, rolls: Iterable[int]) -> None:
        self._rolls = iter(rolls)

    def _roll(self, kind: int | list[int]) -> int:
        roll = next(self._rolls, None)
        if roll is None:
            raise _NewRoll(kind)
        return roll

    def below(self, n: int) -> int:
        """A whole number from 0 to n - 1, all equally likely."""
        if not 1 <= operator.index(n) < 2**64:
            raise InputError(f"below({n}) needs a whole number from 1 to 2^64 - 1")
        return self._roll(int(n))

    def choice(self, options: Sequence[T], weights: Sequence[float | Fraction] | None = None) -> T:
        """One of `options`, equally or by weight."""
        if weights is None:
            return options[self.below(len(options))]
        exact = [Fraction(weight).limit_denominator(10**15) for weight in weights]
        scale = math.lcm(*(weight.denominator for weight in exact))
        parts = [int(weight * scale) for weight in exact]
        if len(parts) != len(options) or min(parts) < 0 or not 0 < sum(parts) < 2**64:
            raise InputError(f"{weights} are not one weight for each option, in 19 digits")
        return options[self._roll(parts)]

    def chance(self, p: float | Fraction) -> bool:
        """True with chance `p`."""
        exact = min(max(Fraction(p).limit_denominator(10**15), Fraction(0)), Fraction(1))
        return self.choice([True, False], [exact, 1 - exact])


class Step(Rule):
    """Your own rule, with the exact analysis and the audit.

    `step(state, dice)` returns the item drawn and the next state. States must be hashable, and the
    function must depend on nothing else: it is run once for each way that the dice can fall.
    """

    _handle: _native.Stepper

    def __init__(
        self,
        items: Iterable[Hashable],
        step: Callable[[Any, Dice], tuple[Hashable, Hashable]],
        start: Hashable = None,
        name: str | None = None,
    ) -> None:
        self.items = list(dict.fromkeys(items))
        places = {item: place for place, item in enumerate(self.items)}
        if not places or len({str(item) for item in places}) < len(places):
            raise InputError("a step needs one or more items, whose names differ")
        states, numbers, calls = [start], {start: 0}, iter(range(MAX_CALLS))
        # A simulation calls in from several threads.
        lock = threading.Lock()

        def probe(path: list[int]) -> object:
            if next(calls, None) is None:
                raise InputError(f"the step has over {MAX_CALLS} cases; cap what its state counts")
            try:
                item, state = step(states[path[0]], Dice(path[1:]))
            except _NewRoll as roll:
                return roll.args[0]
            if item not in places:
                raise InputError(f"the step drew {item!r}, which is not one of its items")
            with lock:
                if numbers.setdefault(state, len(states)) == len(states):
                    states.append(state)
                return places[item], numbers[state]

        names = [str(item) for item in self.items]
        self._handle = _native.Stepper(name or getattr(step, "__name__", "step"), names, probe)
        self._context = {}

    def draw(self, n: int, seed: int, stream: Stream = None) -> list[Hashable]:
        """The first `n` draws of a game."""
        return [self.items[place] for place in self._handle.indices(n, seed, streams(stream))]

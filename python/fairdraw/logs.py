"""Recorded draws, from a file or from memory."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import LogError

Draws = str | PathLike[str] | Mapping[Any, int] | Iterable[Any]


@dataclass(frozen=True)
class Log:
    """A log, with how to read it. Wherever one is taken, `draws` alone will do.

    `draws` is a path, a string such as "IJLOSTZ" or "3 of 900", a list, an array, a data-frame
    column, a list of runs, or a tally such as a `Counter`. `by` tells runs apart: a column's name in
    a file, or a second sequence in memory.
    """

    draws: Draws
    by: str | Iterable[Any] | None = None
    column: str | Sequence[str] | None = None
    sheet: str | None = None
    where: Mapping[str, object] = field(default_factory=dict)
    #: The newest draw comes first.
    reverse: bool = False
    #: Each run starts where the rule does, rather than at an unknown moment.
    fresh: bool = False
    #: The share of draws that were missed or mistyped.
    slips: float | None = None
    #: The file lists the oldest draw first, whatever its dates suggest.
    no_reverse: bool = False
    #: The columns that say how many came, and that count the tries.
    count: str | None = None
    tries: str | None = None

    def _request(self) -> dict[str, Any]:
        reading = {
            "column": self.column,
            "by": self.by if isinstance(self.by, str) else None,
            "sheet": self.sheet,
            "where": [f"{name}={value}" for name, value in self.where.items()],
            "reverse": self.reverse,
            "no_reverse": self.no_reverse,
            "count": self.count,
            "tries": self.tries,
        }
        return {"reading": reading, "recording": {"fresh": self.fresh, "slips": self.slips}}

    def _source(self) -> object:
        if isinstance(self.draws, str | PathLike):
            if not isinstance(self.by, str | None):
                raise LogError("for a file, `by` is the name of a column")
            text = os.fspath(self.draws)
            is_path = "\n" not in text and (os.path.exists(text) or "." in text or os.sep in text)
            return text if is_path else ("the pasted draws", text)
        if _is_tally(self.draws):
            if self.by is not None:
                raise LogError("a tally has no runs to tell apart, so leave out `by`")
            return "the tally", _tally_as_json(self.draws)
        names_columns = isinstance(self.by, str) or self.column or self.count or self.tries
        if names_columns or self.where or self.sheet or hasattr(self.draws, "columns"):
            raise LogError('pass columns themselves, as in Log(frame["piece"], by=frame["game"])')
        draws, by = _listed(self.draws), None if self.by is None else _listed(self.by)
        if (
            by is None
            and draws
            and isinstance(draws[0], Iterable)
            and not isinstance(draws[0], str)
        ):
            runs = [_listed(run) for run in draws]
            draws = [draw for run in runs for draw in run]
            by = [number for number, run in enumerate(runs) for _ in run]
        if by is not None and len(by) != len(draws):
            raise LogError(f"there are {len(draws)} draws, but `by` has {len(by)} values")
        values, numbers = _numbered(draws)
        run_numbers = np.zeros_like(numbers) if by is None else _numbered(by)[1]
        order = slice(None, None, -1 if self.reverse else 1)
        return values, numbers[order], run_numbers[order]


def _is_tally(draws: object) -> bool:
    """A mapping, or what pandas' `value_counts` gives."""
    return isinstance(draws, Mapping) or (
        getattr(draws, "name", None) == "count" and hasattr(draws, "items")
    )


def _tally_as_json(tally: Any) -> str:
    counts: dict[str, int] = {}
    for item, count in tally.items():
        if not isinstance(count, Real) or count < 0 or not float(count).is_integer():
            raise LogError(f"the count of {item!r} is a whole number, not {count!r}")
        counts[str(item)] = counts.get(str(item), 0) + int(float(count))
    return json.dumps(counts)


def _listed(values: Iterable[Any]) -> list[Any]:
    return list(values.tolist() if hasattr(values, "tolist") else values)


def _numbered(values: list[Any]) -> tuple[list[str], NDArray[np.uint32]]:
    """The distinct values as text, and each value's place among them."""
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    for value in places:
        if value is None or str(value) == "<NA>" or (isinstance(value, float) and np.isnan(value)):
            row = next(row for row, other in enumerate(values, 1) if other is value)
            raise LogError(f"row {row}: the value is missing")
    numbers = np.fromiter(map(places.__getitem__, values), np.uint32, len(values))
    return [str(value) for value in places], numbers

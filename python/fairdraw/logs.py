"""Recorded draws, from a file or from memory."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import LogError

Draws = str | PathLike[str] | Iterable[Any]


@dataclass(frozen=True)
class Log:
    """A log, with how to read it. Wherever one is taken, `draws` alone will do.

    `draws` is a path, a string such as "IJLOSTZ", a list, an array, a data-frame column, or a list
    of runs. `by` tells runs apart: a column's name in a file, or a second sequence in memory.
    """

    draws: Draws
    by: str | Iterable[Any] | None = None
    column: str | None = None
    sheet: str | None = None
    where: Mapping[str, object] = field(default_factory=dict)
    #: The newest draw comes first.
    reverse: bool = False
    #: Each run starts where the rule does, rather than at an unknown moment.
    fresh: bool = False
    #: The share of draws that were missed or mistyped.
    slips: float | None = None

    def _request(self) -> dict[str, Any]:
        reading = {
            "column": self.column,
            "by": self.by if isinstance(self.by, str) else None,
            "sheet": self.sheet,
            "where": [f"{name}={value}" for name, value in self.where.items()],
            "reverse": self.reverse,
        }
        return {"reading": reading, "recording": {"fresh": self.fresh, "slips": self.slips}}

    def _source(self) -> object:
        if isinstance(self.draws, str | PathLike):
            if not isinstance(self.by, str | None):
                raise LogError("for a file, `by` is the name of a column")
            text = os.fspath(self.draws)
            is_path = "\n" not in text and (os.path.exists(text) or "." in text or os.sep in text)
            return text if is_path else ("the pasted draws", text)
        names_columns = isinstance(self.by, str) or self.column or self.where or self.sheet
        if names_columns or hasattr(self.draws, "columns"):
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

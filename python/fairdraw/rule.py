"""What can be asked of any rule, be it a spec or a step."""

import json
from collections.abc import Sequence
from typing import Any

from . import _native
from .errors import InputError
from .logs import Draws, Log
from .results import Answer, Report

#: A stream of a seed: a name, a number, or several, each within the one before.
Stream = str | int | Sequence[str | int] | None


def run(job: str, rules: Sequence["Rule"], log: Log | Draws | None = None, **keys: Any) -> Report:
    """Sends one request to the library. The first rule's inputs and state go with it."""
    if any(rule._context not in ({}, rules[0]._context) for rule in rules):
        raise InputError("what is `given` to the first spec holds for all; leave it off the others")
    log = log if log is None or isinstance(log, Log) else Log(log)
    request = {"job": job, **keys, **(rules[0]._context if rules else {})}
    request |= log._request() if log else {}
    given = [rule._handle for rule in rules]
    return Report(_native.run(json.dumps(request), given, log._source() if log else None).render)


def streams(stream: Stream) -> Sequence[str | int]:
    if stream is None:
        return []
    return [stream] if isinstance(stream, str) or not isinstance(stream, Sequence) else stream


def picture(items: Sequence[object], order: int, full: bool = False) -> dict[str, Any]:
    return {"items": listed(items), "order": order, "curves": True, "full": full}


def listed(values: Sequence[object]) -> list[str]:
    """One string is a list of one."""
    return [values] if isinstance(values, str) else [str(value) for value in values]


class Rule:
    _handle: _native.Loaded | _native.Stepper
    _context: dict[str, Any]

    def ask(self, question: str, effort: float | None = None) -> Answer:
        """Answers a question such as "P(drought(I) > 12)": exactly, or else by simulation."""
        return Answer._of(run("ask", [self], questions=[question], effort=effort)._data)

    def distribution(self, quantity: str, effort: float | None = None) -> Report:
        """The whole distribution of something that varies, such as "wait(I)", with its chart."""
        return run("ask", [self], questions=[quantity], effort=effort)

    def analyze(
        self,
        items: Sequence[object] = (),
        order: int = 1,
        effort: float | None = None,
        full: bool = False,
    ) -> Report:
        """What a player will notice: waits, worth, bias, and what follows the last `order` draws.

        With `full`, the report's text has every table.
        """
        return run("analyze", [self], picture=picture(items, order, full), effort=effort)

    def simulate(
        self,
        n: float,
        seed: int,
        items: Sequence[object] = (),
        order: int = 1,
        effort: float | None = None,
    ) -> Report:
        """The same picture counted from `n` real draws, beside the exact one."""
        options = picture(items, order)
        return run("simulate", [self], draws=int(n), seed=str(seed), picture=options, effort=effort)

    def audit(self, log: Log | Draws, effort: float | None = None) -> Report:
        """Could this rule have produced this log? See the report's `verdict`."""
        return run("audit", [self], log, effort=effort)

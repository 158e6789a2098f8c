"""Controlled randomness for games: play it, analyse it exactly, tune it, audit it."""

from ._native import Randomizer, Spawner
from .errors import Error, InputError, LogError, SaveError, SpecError
from .logs import Log
from .results import Answer, Report
from .spec import Spec, compare, fit, identify, load, parse, presets
from .step import Dice, Step

__all__ = [
    "Answer",
    "Dice",
    "Error",
    "InputError",
    "Log",
    "LogError",
    "Randomizer",
    "Report",
    "SaveError",
    "Spawner",
    "Spec",
    "SpecError",
    "Step",
    "compare",
    "fit",
    "identify",
    "load",
    "parse",
    "presets",
]

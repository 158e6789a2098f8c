"""Draws from Python, beside random.choices and NumPy."""

import itertools
import random
import timeit
from collections.abc import Callable

import fairdraw
import numpy as np

BULK = 1_000_000


def nanoseconds(call: Callable[[], object], number: int, draws: int = 1) -> float:
    return min(timeit.repeat(call, number=number, repeat=7)) / number / draws * 1e9


def compare(size: int) -> None:
    names, weights = [f"i{n}" for n in range(size)], [1 + n * 37 % 101 for n in range(size)]
    spec = fairdraw.parse({"kind": "weighted", "items": dict(zip(names, weights, strict=True))})
    player, choices, generator = (
        spec.randomizer(1),
        random.Random(1).choices,
        np.random.default_rng(1),
    )
    cumulative, shares = list(itertools.accumulate(weights)), np.array(weights) / sum(weights)
    rows = [
        (
            "singly",
            "random.choices",
            100_000,
            1,
            lambda: player.draw(),
            lambda: choices(names, cum_weights=cumulative)[0],
        ),
        (
            "in bulk",
            "Generator.choice",
            3,
            BULK,
            lambda: player.indices(BULK),
            lambda: generator.choice(size, BULK, p=shares),
        ),
    ]
    for way, peer, number, draws, *calls in rows:
        ours, theirs = (nanoseconds(call, number, draws) for call in calls)
        print(f"| {size} weights, {way} | {ours:.1f} | {peer} {theirs:.1f} | {theirs / ours:.1f} |")


print("\n| Python, ns a draw | fairdraw | Peer | Ratio |\n|---|--:|---|--:|")
compare(5)
compare(1000)

"""Exact answers beside scipy, GGanalysis and icepool. Reads our timings as JSON lines."""

import json
import math
import sys
import timeit
from collections.abc import Callable, Hashable, Iterator

import GGanalysis
import icepool
import numpy as np
from scipy import optimize, sparse
from scipy.sparse.linalg import spsolve

#: From a state: each draw's chance, whether it is the I, and the next state.
Moves = Callable[..., Iterator[tuple[float, bool, Hashable]]]


def nes(last: int) -> Iterator[tuple[float, bool, Hashable]]:
    spawn_id = (2, 7, 8, 10, 11, 14, 18)[last]
    for piece in range(7):
        rerolled = sum((roll + spawn_id) % 7 == piece for roll in range(8))
        yield (piece != last) / 8 + rerolled / 32, piece == 6, piece


def tgm2(history: tuple[int, ...]) -> Iterator[tuple[float, bool, Hashable]]:
    seen = len(set(history)) / 7
    for piece in range(7):
        chance = seen**5 if piece in history else (1 - seen**6) / (1 - seen)
        yield chance / 7, piece == 0, (*history[1:], piece)


def bag(full: tuple[int, ...]) -> Moves:
    def moves(left: tuple[int, ...]) -> Iterator[tuple[float, bool, Hashable]]:
        total = sum(left)
        for piece, count in enumerate(left):
            if count:
                fewer = (*left[:piece], count - 1, *left[piece + 1 :])
                yield count / total, piece == 0, fewer if total > 1 else full

    return moves


def droughts(moves: Moves, start: Hashable, dense: bool) -> list[float]:
    """The mean drought of I, and its chance of passing 20."""
    states, numbers, edges = [start], {start: 0}, []
    for source, state in enumerate(states):
        for chance, hit, after in moves(state):
            if numbers.setdefault(after, len(states)) == len(states):
                states.append(after)
            edges.append((chance, hit, numbers[after], source))
    chance, hit, target, source = np.array(edges).T
    size, places = len(states), (target.astype(int), source.astype(int))
    hits, misses = (sparse.csr_array((chance * w, places), (size, size)) for w in (hit, 1 - hit))
    if dense:
        shares = GGanalysis.calc_stationary_distribution((hits + misses).toarray()).ravel()
    elif size > 2000 and len(edges) == 7 * size:
        # A chain that mixes fast is iterated, as elimination would fill it in.
        shares, step = np.full(size, 1 / size), hits + misses
        for _ in range(150):
            shares = step @ shares
    else:
        balance = (sparse.eye_array(size) - hits - misses).tocsc()
        rest = spsolve(balance[1:, 1:], -balance[1:, [0]].toarray().ravel(), "NATURAL")
        shares = np.append(1, rest) / (1 + rest.sum())
    open_droughts = hits @ shares
    rate = open_droughts.sum()
    for _ in range(21):
        open_droughts = misses @ open_droughts
    return [1 / rate - 1, open_droughts.sum() / rate]


def pity(base: float, start: int, step: float, certain: int) -> list[float]:
    return [0, *(min(1, base + step * max(0, n - start + 1)) for n in range(1, certain)), 1]


def featured() -> list[float]:
    waits = GGanalysis.DualPityModel(pity(0.006, 74, 0.06, 90), [0, 0.5, 1])(item_num=7)
    return [waits.exp, float(np.sum(waits.dist[701:]))]


def plan() -> list[float]:
    heroes = GGanalysis.DualPityModel(pity(0.006, 74, 0.06, 90), [0, 0.5, 1])(item_num=3)
    blade = GGanalysis.DualPityModel(pity(0.007, 63, 0.07, 80), [0, 0.375, 1])(item_num=1)
    waits = heroes * blade
    return [waits.exp, float(np.sum(waits.dist[401:]))]


def rolled(roll: Callable[[], icepool.Die], bound: int) -> Callable[[], list[float]]:
    """The chance of a total over `bound`, and the median."""

    def solve() -> list[float]:
        # icepool remembers whole answers, and we start from nothing each time too.
        icepool.evaluator.sum_evaluator._cache = {}
        totals = roll()
        return [float(totals.probability(">", bound)), totals.median_low()]

    return solve


def die(sides: int) -> icepool.Die:
    return icepool.Die(range(1, sides + 1))


def lands() -> list[float]:
    return rolled(lambda: icepool.Deck({1: 24, 0: 36}).deal(7).sum(), 2)()[:1]


def hand() -> icepool.Die:
    return icepool.Deck({4: 4, 3: 4, 2: 4, 1: 4, 0: 36}).deal(13).sum()


def many_rolls() -> list[float]:
    """In floats, by a Fourier transform, since icepool's whole numbers would be huge."""
    chances = np.fft.irfft(np.fft.rfft(np.full(20, 1 / 20), 20480) ** 1000)
    return [chances[9801:].sum(), 1000 + int(np.searchsorted(chances.cumsum(), 0.5))]


def prd() -> list[float]:
    tries = np.arange(1, 8000)

    def excess(step: float) -> float:
        return 1 + np.cumprod(np.clip(1 - step * tries, 0, 1)).sum() - 1000

    return [optimize.brentq(excess, 1e-6, 1e-5, xtol=1e-20)]


PEERS: dict[str, dict[str, Callable[[], list[float]]]] = {
    "nes": {"scipy": lambda: droughts(nes, 0, False), "GGanalysis": lambda: droughts(nes, 0, True)},
    "tgm2": {
        "scipy": lambda: droughts(tgm2, (6, 4, 4, 6), False),
        "GGanalysis": lambda: droughts(tgm2, (6, 4, 4, 6), True),
    },
    # An expert merges the six other pieces by hand.
    "bag-42": {"scipy": lambda: droughts(bag((6, 36)), (6, 36), False)},
    "bag-105": {"scipy": lambda: droughts(bag((15, 90)), (15, 90), False)},
    "featured": {"GGanalysis": featured},
    "plan": {"GGanalysis": plan},
    "30d6": {"icepool": rolled(lambda: 30 @ die(6), 120)},
    "1000 rolls of d20": {"NumPy": many_rolls},
    "4d6kh3": {"icepool": rolled(lambda: die(6).highest(4, 3), 15)},
    "20d20kh5": {"icepool": rolled(lambda: die(20).highest(20, 5), 90)},
    "lands": {"icepool": lands},
    "hand": {"icepool": rolled(hand, 15)},
    "prd": {"scipy": prd},
}


def best(solve: Callable[[], list[float]], expected: list[float]) -> float:
    """The least time of several runs, having checked that the peer agrees with us."""
    once = timeit.timeit(lambda: np.testing.assert_allclose(solve(), expected, 1e-6), number=1)
    return min(timeit.repeat(solve, number=1, repeat=9)) if once < 2 else once


def main() -> None:
    print("\n| Exact answers | fairdraw, ms | Fastest peer, ms | Ratio |\n|---|--:|---|--:|")
    ratios = []
    for ours in [json.loads(line) for line in sys.stdin]:
        times = [(best(solve, ours["values"]), peer) for peer, solve in PEERS[ours["job"]].items()]
        seconds, peer = min(times)
        ratios.append(seconds / ours["seconds"])
        versus = f"{peer} {seconds * 1e3:.2f} | {ratios[-1]:.1f}"
        print(f"| {ours['job']} | {ours['seconds'] * 1e3:.3f} | {versus} |")
    print(f"| geometric mean | | | {math.prod(ratios) ** (1 / len(ratios)):.0f} |")


main()

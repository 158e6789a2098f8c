"""The NES and Game Boy randomizers, from ten million draws to plots.

Run it as `python tetris.py`; it writes tetris.png.
"""

import fairdraw
import matplotlib.pyplot as plt
import numpy as np

figure, (rates, droughts) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
for shift, name in [(-0.2, "nes"), (0.2, "gameboy")]:
    spec = fairdraw.load(name)
    draws = spec.randomizer(seed=1).indices(10_000_000)

    counted = np.bincount(draws) / len(draws)
    rates.bar(np.arange(7) + shift, counted, width=0.4, label=name)
    print(f"{name}: L is {counted[spec.items.index('L')]:.1%}, exactly {spec.ask('rate(L)'):.1%}")

    gaps = np.diff(np.flatnonzero(draws == spec.items.index("L"))) - 1
    lengths = range(0, 61, 3)
    (line,) = droughts.semilogy(lengths, [spec.ask(f"P(drought(L) > {k})") for k in lengths])
    droughts.plot(lengths, [np.mean(gaps > k) for k in lengths], ".", color=line.get_color())

rates.axhline(1 / 7, color="grey", linestyle="--", label="fair")
rates.set(title="Share of each piece", xticks=range(7), xticklabels=spec.items)
rates.legend(loc="lower right")
droughts.set(title="Chance of a longer L drought (dots: counted)", xlabel="pieces in between")
figure.savefig("tetris.png")

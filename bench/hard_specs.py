"""Writes specs whose chains are too big, each with a patched copy, into the folder that is named."""

import sys
from pathlib import Path


def table(amounts: dict[str, int]) -> str:
    return "{ " + ", ".join(f"{name} = {amount}" for name, amount in amounts.items()) + " }"


def gap_bag(first: int, scale: int) -> str:
    counts = {f"i{n}": 1 + n % 3 for n in range(500 * scale)} | {"i0": first}
    return f'kind = "bag"\ngap = 5\nitems = {table(counts)}\n'


def window(first: int, scale: int) -> str:
    weights = {f"i{n}": n + 1 for n in range(12 * scale)} | {"i0": first}
    return f'kind = "history"\nwindow = 5\nrolls = 4\nitems = {table(weights)}\n'


def bags(first: int, scale: int) -> str:
    weights = {f"t{n}": 1 + n % 7 for n in range(1000 * scale)} | {"t0": first}
    text = f'kind = "weighted"\nitems = {table(weights)}\n'
    for name in weights:
        items = table({f"{name}-{n}": 1 for n in range(5)})
        text += f'[tables.{name}]\nkind = "bag"\nitems = {items}\n'
    return text


def tiers(first: int, scale: int) -> str:
    text = f"""kind = "pity"
otherwise = "common"
tiers = [
  {{ item = "myth", chance = "0.{first}%", certain = {300 * scale} }},
  {{ item = "legend", chance = "0.6%", ramp = {{ from = 74, step = "6%" }}, certain = 90 }},
  {{ item = "rare", chance = "5%", certain = 10 }},
]
"""
    for tier in ("myth", "legend", "rare"):
        text += f'[tables.{tier}]\nkind = "pity"\notherwise = "old-{tier}"\n'
        text += f'tiers = [{{ item = "new-{tier}", chance = "50%", certain = 2 }}]\n'
    return text


folder, size = Path(sys.argv[1]), int(sys.argv[2])
folder.mkdir(exist_ok=True)
for write in (gap_bag, window, bags, tiers):
    (folder / f"{write.__name__}.toml").write_text(write(1, size))
    (folder / f"{write.__name__}-patched.toml").write_text(write(2, size))

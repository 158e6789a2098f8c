"""Specs, a sheet and logs that use each feature, at some multiple of a usual size."""

import random
import subprocess
from collections import Counter
from pathlib import Path

GAME = """promises = ["each drop: rate(relic) <= 5%", "each drop: min(amount(gold)) >= 1"]
blank = "nothing"
inputs.luck = { default = 0, min = 0, max = 10 }
catalog.gold.value = 1
catalog.relic.value = 500

[tables.boon]
kind = "pity"
otherwise = "nothing"
tiers = [{ item = "relic", chance = "1%", certain = CERTAIN }]
"""

LEVEL = """kind = "bag"
even = true
blank = "nothing"
inputs.level = { default = 1, min = 1, max = 10 }
items = { mole = "SIZE * (30 + level)", gold = "SIZE * 5", bomb = "SIZE * level", nothing = 9 }

[spawner]
slots = [3, 3]
tick_ms = "650 - 30 * level"
lifetime = 4
scores = { mole = 100, gold = 400, bomb = -250 }
"""


def game(size: int, certain: int) -> str:
    """Monsters with dice, chances, a unique roll from their own table, and a pity that all share."""
    dice = random.Random(7)
    lines = [GAME.replace("CERTAIN", str(certain))]
    for monster in range(25 * size):
        gear = dice.sample(range(40 * size), 7)
        lines += [
            f"[drops.m{monster}.rolls]",
            f'gold = {{ quantity = "{dice.randint(1, 4)}d{dice.choice([4, 6, 10])} + 2" }}',
            f'hide = {{ chance = "{dice.randint(5, 60)}% + luck / 100", quantity = [1, 3] }}',
            f"kit{monster} = {{ times = [1, 2], unique = true }}",
            "boon = 1",
            f"[tables.kit{monster}]",
            'kind = "weighted"',
            *(f"items.gear{item} = {dice.randint(1, 60)}" for item in gear),
        ]
    return "\n".join(lines) + "\n"


def sheet(size: int) -> str:
    dice = random.Random(8)
    lines = ["Monster,Item,Weight,Quantity,Rarity"]
    for monster in range(50 * size):
        for item in dice.sample(range(100 * size), 12):
            rarity = ("common", "rare", "epic")[item % 3]
            lines.append(f"m{monster},i{item},{dice.randint(1, 99)},1-{1 + item % 4},{rarity}")
    return "\n".join(lines) + "\n"


def table(kind: str, keys: str, amounts: list[int]) -> str:
    items = "".join(f"items.i{item} = {amount}\n" for item, amount in enumerate(amounts))
    return f'kind = "{kind}"\n{keys}\n{items}'


def write(folder: Path, size: int, program: Path) -> None:
    def put(name: str, lines: str | list[str]) -> None:
        (folder / name).write_text(lines if isinstance(lines, str) else "\n".join(lines) + "\n")

    def drawn(count: int, *arguments: str) -> list[str]:
        command = [program, "draw", *arguments, "-n", str(count), "--seed", "3"]
        return subprocess.check_output(command, cwd=folder, text=True).splitlines()

    dice = random.Random(9)
    put("game.toml", game(size, 60))
    put("patched.toml", game(size, 70))
    put("loot.csv", sheet(size))
    put("level.toml", LEVEL.replace("SIZE", str(size)))
    lines = [dice.randint(1, 9) for _ in range(15 * size)]
    put("lines.toml", table("recency", "cooldown = 3\ngrow = 1\ncap = 6", lines))
    songs = [dice.randint(1, 6) for _ in range(8 * size)]
    put("playlist.toml", table("bag", "even = true\ngap = 1", songs))
    put("album.toml", table("weighted", "", [dice.randint(1, 200) for _ in range(30 * size)]))

    put("drops.txt", drawn(3000 * size, "game.toml", "--drop", "m3"))
    pieces = enumerate(drawn(20_000 * size, "tgm1"))
    put("pieces.csv", ["player,piece", *(f"p{row // 500},{piece}" for row, piece in pieces)])
    tries = enumerate(drawn(30_000 * size, "1/128"), 1)
    put("kills.csv", ["kc,drop", *(f"{kill},pet" for kill, got in tries if got == "hit")])
    tally = Counter(drawn(50_000 * size, "album.toml"))
    put("tally.csv", ["item,count", *(f"{item},{count}" for item, count in tally.items())])

"""Writes a game of 200 monsters, and a patch that changes every one of them.

Half have a rare that is gated by a level of 1 to 60, and half one that is weighted by a luck of 0
to 300.
"""

import random
import sys
from pathlib import Path

HEAD = """promises = ["each drop: rate(legendary) <= 10%", "each drop: min(amount(gold)) >= 1"]
blank = "nothing"
inputs.level = { default = 1, min = 1, max = 60 }
inputs.luck = { default = 0, min = 0, max = 300 }
"""


def game(patch: int) -> str:
    dice = random.Random(1)
    lines = [HEAD, "[catalog]", "gold = { value = 1 }"]
    lines += [f"item{number} = {{ value = {dice.randint(1, 50)} }}" for number in range(300)]
    lines += [f'relic{number} = {{ value = 900, tags = ["legendary"] }}' for number in range(200)]
    for number in range(200):
        first = number * 3 // 2
        if number % 2:
            rare = f'{{ weight = "{2 + patch} + luck / {dice.randint(20, 60)}" }}'
        else:
            rare = f'{{ weight = 5, when = "level >= {dice.randint(2, 55) + patch}" }}'
        lines += [
            f"[drops.monster{number}.rolls]",
            f"gold = {{ quantity = [{dice.randint(1, 9)}, {dice.randint(10, 99)}] }}",
            f"loot{number} = {{ times = [1, 3] }}",
            f"[tables.loot{number}]",
            'kind = "weighted"',
            f"items.nothing = {dice.randint(300, 900)}",
            f"items.relic{number} = {rare}",
        ]
        lines += [f"items.item{(first + n) % 300} = {dice.randint(5, 99)}" for n in range(8)]
    return "\n".join(lines) + "\n"


for patch, path in enumerate(sys.argv[1:]):
    Path(path).write_text(game(patch))

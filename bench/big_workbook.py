"""Writes a workbook of 1,000 monsters with 20 rows each, to the path that is given."""

import random
import sys

from openpyxl import Workbook


def main(path: str) -> None:
    dice = random.Random(1)
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Loot")
    sheet.append(["Monster", "Item", "Weight", "Min", "Max", "Rarity"])
    for monster in range(1000):
        for item in dice.sample(range(3000), 20):
            rarity = ["common", "rare", "epic"][item % 3]
            sheet.append(
                [
                    f"mob {monster}",
                    f"item {item}",
                    dice.randint(1, 50),
                    1,
                    dice.randint(1, 5),
                    rarity,
                ]
            )
    book.save(path)


if __name__ == "__main__":
    main(sys.argv[1])

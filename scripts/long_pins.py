"""Checks a command line, given as arguments, against the long pins on standard input."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import fairdraw

STATE = Path("long-pin-state.json")
FLAGS = {"exclude": "--exclude", "allow": "--allow"}


def values(spec: str, seed: str, steps: str) -> Iterator[int]:
    """What goes into the hash. Every run goes on from a save, so `reload` needs no step."""
    if spec.startswith("{"):
        Path("pin.json").write_text(spec)
        spec = "pin.json"
    places = {item: place for place, item in enumerate(fairdraw.load(spec).items)}
    STATE.unlink(missing_ok=True)
    flags = ["--seed", seed]
    for step, *words in map(str.split, steps.split(";")):
        if step == "set":
            flags += ["--with", "=".join(words)]
        elif step in FLAGS:
            flags += [FLAGS[step], words[0]]
        elif step != "reload":
            flags += ["--drop", words[0]] if step == "roll" else []
            command = [*sys.argv[1:], "draw", spec, "-n", words[-1], "--state", str(STATE), *flags]
            printed = subprocess.check_output([*command, "--json"], stdin=subprocess.DEVNULL)
            flags = []
            for unit in json.loads(printed):
                if step == "draw":
                    yield places[unit]
                    continue
                for thing in unit:
                    yield from (places[thing["item"]], thing["quantity"] % 2**32)


if __name__ == "__main__":
    rows = [line.rstrip("\n").split("\t") for line in sys.stdin][1:]
    for covers, spec, seed, steps, pinned in rows:
        digest = 2166136261
        for value in values(spec, seed, steps):
            digest = (digest ^ value) * 16777619 % 2**32
        if digest != int(pinned):
            sys.exit(f"failed: {covers}")
    print(f"The command line: {len(rows)} long pins passed")

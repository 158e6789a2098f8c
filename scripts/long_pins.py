"""Checks a command line, given as arguments, against the long pins on standard input that only draw."""

import json
import subprocess
import sys
from pathlib import Path


def output(*words: str) -> str:
    command = [*sys.argv[1:], *words]
    return subprocess.run(
        command, check=True, stdin=subprocess.DEVNULL, capture_output=True, text=True
    ).stdout


def hash_of(spec: str, seed: str, count: str) -> int:
    if spec.startswith("{"):
        Path("pin.json").write_text(spec)
        spec = "pin.json"
    items = json.loads(output("analyze", spec, "--json", "--effort", "0.01"))["items"]
    places = {item["item"]: place for place, item in enumerate(items)}
    digest = 2166136261
    for item in output("draw", spec, "--seed", seed, "-n", count).splitlines():
        digest = (digest ^ places[item]) * 16777619 % 2**32
    return digest


if __name__ == "__main__":
    rows = [line.rstrip("\n").split("\t") for line in sys.stdin][1:]
    rows = [row for row in rows if row[3].startswith("draw") and ";" not in row[3]]
    for covers, spec, seed, steps, pinned in rows:
        if hash_of(spec, seed, steps.split()[1]) != int(pinned):
            sys.exit(f"failed: {covers}")
    print(f"The command line: {len(rows)} long pins passed")

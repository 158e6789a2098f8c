"""Times each feature through the command line, Python and JavaScript, at two sizes.

Name some of those interfaces to time only them. Each time is one run, loading included.
"""

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import wide_inputs

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("FAIRDRAW", ROOT / "target/release/fairdraw"))
SIZES = (1, 10)


class Job(NamedTuple):
    title: str
    command: str
    python: str
    #: Where it is not the same as in Python.
    javascript: str | None = None


def report(title: str, command: str, spec: str, call: str, javascript: str | None = None) -> Job:
    """One that is a method of the spec."""
    loaded = f"load('{spec}')."
    return Job(title, command.format(spec), loaded + call, loaded + (javascript or call))


def ask(title: str, spec: str, question: str) -> Job:
    return report(title, f"ask {{}} '{question}'", spec, f"ask('{question}')")


def audit(title: str, spec: str, log: str) -> Job:
    return report(title, f"audit {{}} {log}", spec, f"audit(log('{log}'))")


JOBS = [
    Job(
        "Roll 100,000 drops",
        "draw game.toml --drop m3 -n 100000 --seed 1",
        "[p.roll('m3') for p in [load('game.toml').randomizer(1)] for _ in range(100000)]",
        "const p = load('game.toml').randomizer(1); for (let n = 0; n < 1e5; n++) p.roll('m3')",
    ),
    report("Draw 100,000 from `recency`", "draw {} -n 100000 --seed 1", "lines.toml",
           "randomizer(1).draw(100000)"),
    report("Draw 100,000 from an `even` bag", "draw {} -n 100000 --seed 1", "playlist.toml",
           "randomizer(1).draw(100000)"),
    report("`odds` of a sheet", "odds {}", "loot.csv", "odds()"),
    report("`odds` of the game", "odds {}", "game.toml", "odds()"),
    report("An item's sources", "odds {} --item hide", "game.toml", "sources('hide')",
           "sources(['hide'])"),
    report("`analyze` the game", "analyze {}", "game.toml", "analyze()"),
    report("`analyze` `recency`", "analyze {}", "lines.toml", "analyze()"),
    report("`analyze` an `even` bag", "analyze {}", "playlist.toml", "analyze()"),
    report("Sweep a level", "analyze {} --sweep level", "level.toml", "sweep('level')"),
    report("`check` the game", "check {}", "game.toml", "check()"),
    Job(
        "`compare` a patch, and its saves",
        "compare game.toml patched.toml",
        "fairdraw.compare(load('game.toml'), load('patched.toml'))",
        "fairdraw.compare([load('game.toml'), load('patched.toml')])",
    ),
    report(
        "`tune` a score",
        "tune {} --vary spawner.lifetime --goal 'mean(score(450, 85%)) >= 1000'",
        "level.toml",
        "tune(['spawner.lifetime'], ['mean(score(450, 85%)) >= 1000'])",
    ),
    ask("The median of a collection", "album.toml", "median(collect(all))"),
    ask("A plan", "album.toml", "median(wait(i1, 3) then collect(i2|i3|i4))"),
    Job(
        "The worth of 100 drops",
        "ask game.toml --drop m3 'P(worth(100) > 3000)'",
        "load('game.toml').given(drop='m3').ask('P(worth(100) > 3000)')",
        "load('game.toml').ask('P(worth(100) > 3000)', { drop: 'm3' })",
    ),
    Job(
        "`audit` drops",
        "audit game.toml drops.txt --drop m3",
        "load('game.toml').given(drop='m3').audit(log('drops.txt'))",
        "load('game.toml').audit(log('drops.txt'), { drop: 'm3' })",
    ),
    audit("`audit` players' pieces", "tgm1", "pieces.csv"),
    audit("`audit` kill counts", "1/128", "kills.csv"),
    audit("`audit` a tally", "album.toml", "tally.csv"),
    Job("`identify` the pieces", "identify pieces.csv", "fairdraw.identify(log('pieces.csv'))"),
]  # fmt: skip

PYTHON = """
import fairdraw, time
from fairdraw import load
from pathlib import Path as log
start = time.perf_counter()
result = CALL
isinstance(result, list) or str(result)
print(time.perf_counter() - start)
"""

JAVASCRIPT = f"""
import * as fairdraw from "{(ROOT / "web/dist/index.js").as_uri()}";
import {{ existsSync, readFileSync as log }} from "node:fs";
const load = (name) => existsSync(name) ? fairdraw.loadFile(name, log(name)) : fairdraw.load(name);
const start = performance.now();
eval(`CALL`)?.text;
console.log((performance.now() - start) / 1000);
"""


def command_line(job: Job) -> float:
    start = time.perf_counter()
    command = [PROGRAM, *shlex.split(job.command)]
    ran = subprocess.run(command, check=False, capture_output=True, text=True)
    # 1 is an answer of no.
    if ran.returncode > 1:
        sys.exit(ran.stderr)
    return time.perf_counter() - start


def python(job: Job) -> float:
    script = PYTHON.replace("CALL", job.python)
    return float(subprocess.check_output([sys.executable, "-c", script]))


def javascript(job: Job) -> float:
    script = JAVASCRIPT.replace("CALL", job.javascript or job.python)
    return float(subprocess.check_output(["node", "--input-type=module", "-e", script]))


def main() -> None:
    known: dict[str, Callable[[Job], float]] = {
        "command-line": command_line,
        "python": python,
        "javascript": javascript,
    }
    names = sys.argv[1:] or list(known)
    folders = [ROOT / f"target/wide/{size}" for size in SIZES]
    for folder, size in zip(folders, SIZES, strict=True):
        folder.mkdir(parents=True, exist_ok=True)
        wide_inputs.write(folder, size, PROGRAM)

    def seconds(name: str, job: Job, folder: Path) -> str:
        os.chdir(folder)
        return f"{known[name](job):.2f}"

    print(f"| Seconds | {' | '.join(names)} |\n|---|{'--:|' * len(names)}")
    for job in JOBS:
        cells = [", ".join(seconds(name, job, folder) for folder in folders) for name in names]
        print(f"| {job.title} | {' | '.join(cells)} |", flush=True)


main()

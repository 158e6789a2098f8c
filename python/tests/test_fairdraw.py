import math
import multiprocessing
import pickle
import re
import runpy
import signal
import threading
from collections import Counter
from pathlib import Path

import fairdraw
import numpy as np
import pandas as pd
import polars as pl
import pytest


def rows(name):
    lines = Path("root/corpus", name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines[1:]]


def test_pinned_sequences_and_saves():
    for spec, seed, stream, draws, save, more in rows("pinned.tsv"):
        spec = fairdraw.parse(spec) if spec.startswith("{") else fairdraw.load(spec)
        player, other = spec.randomizer(int(seed), stream or None), spec.randomizer(0)
        assert ",".join([player.draw(), *player.draw(39)]) == draws
        assert player.save() == save
        assert other.load(save) == []
        assert ",".join(spec.items[place] for place in other.indices(40)) == more


def values_of(spec, player, step):
    match step.split():
        case ["draw", count]:
            yield from player.indices(int(count)).tolist()
        case ["roll", drop, count]:
            places = {item: place for place, item in enumerate(spec.items)}
            for _ in range(int(count)):
                for item, quantity in player.roll(drop):
                    yield from (places[item], quantity)
        case ["set", name, value]:
            player.set_input(name, int(value))
        case ["exclude" | "allow" as verb, item]:
            player.set_excluded(item, verb == "exclude")
        case _:
            player.load(player.save())


def test_a_million_draws_are_as_pinned():
    for covers, spec, seed, steps, pinned in rows("pinned-long.tsv"):
        spec = fairdraw.parse(spec) if spec.startswith("{") else fairdraw.load(spec)
        player, found = spec.randomizer(int(seed)), 2166136261
        for step in steps.split(";"):
            for value in values_of(spec, player, step):
                found = (found ^ value) * 16777619 & 0xFFFFFFFF
        assert found == int(pinned), covers


def test_exact_answers():
    for spec, question, expected in rows("answers.tsv"):
        answer = fairdraw.load(f"specs/{spec}" if "." in spec else spec).ask(question)
        assert answer.method == "exact"
        assert answer == pytest.approx(float(expected), rel=1e-8, abs=0)


def test_a_simulated_answer_has_an_interval():
    answer = fairdraw.load("tgm3").ask("P(drought(I) = 4)")
    assert answer.method == "simulated" and answer.interval[0] < answer < answer.interval[1]
    assert math.isnan(fairdraw.load("tgm3").ask("max(drought(I))"))


def test_everything_pickles():
    spec = fairdraw.load("specs/whack.toml")
    player, game = spec.randomizer(1), spec.spawner(1)
    player.draw(7)
    game.start()
    game.advance(3)
    copies = pickle.loads(pickle.dumps([spec, player, game, spec.ask("rate(blank)"), spec.odds()]))
    assert copies[0].text == spec.text and copies[1].draw(99) == player.draw(99)
    assert copies[2].advance(60) == game.advance(60)
    assert (copies[3], copies[3].method, copies[4].unit) == (0.1, "exact", "draw")


def test_inputs_drops_and_states():
    boss = fairdraw.load("specs/boss.toml")
    player = boss.given(exclude=["junk", "sword"]).randomizer(1)
    assert [item for item, _ in player.roll("boss")] == ["shard"] * 3 + ["gold"]
    assert boss.given({"luck": 0}).ask("rate(sword)") == pytest.approx(0.271)
    banner = fairdraw.load("specs/banner.toml")
    player = banner.randomizer(1)
    player.set_counter("5", 85)
    assert banner.given(state=player).ask("max(wait(5))") == 5
    assert player.peek(3) == player.draw(3)


LEVEL = """
kind = "weighted"
inputs.night = { default = 0, min = 0, max = 1 }
items = { mole = { when = "not night" }, bat = { when = "night" } }
spawner = { slots = 3, tick_ms = 10, lifetime = 1, draws = 9 }
"""


def test_what_is_given_is_used_or_refused():
    level = fairdraw.parse(LEVEL)
    game = pickle.loads(pickle.dumps(level.given({"night": 1}).spawner(1)))
    game.start()
    assert {event["item"] for event in game.advance(1)} == {"bat", None}
    assert level.given({"night": 1}).given(exclude=["mole"]).ask("rate(bat)") == 1
    saved = level.given(state=level.randomizer(1))
    for ignored in [
        lambda: saved.randomizer(1),
        lambda: saved.spawner(1),
        lambda: saved.check(),
        lambda: saved.tune("inputs.night.default", "rate(bat) = 1"),
        lambda: fairdraw.compare(level, level.given({"night": 1})),
        lambda: level.given({"night": 0.5}),
    ]:
        with pytest.raises(fairdraw.InputError):
            ignored()


def test_changes_to_a_save_are_data_and_can_be_checked_beforehand():
    def pity(*items):
        tiers = [{"item": item, "chance": "1%", "certain": 90} for item in items]
        return fairdraw.parse({"kind": "pity", "otherwise": "junk", "tiers": tiers})

    player, patched = pity("rare", "gem").randomizer(1), pity("rare").randomizer(1)
    player.set_counter("gem", 7)
    _, text = patched.load(player.save())
    loss = {"kind": "removed", "table": "main", "name": "gem", "lost": 7, "text": text}
    assert patched.changes[1] == loss
    assert pity("rare").check(saves_from=pity("rare", "gem")).saves["losses"][0]["lost"] == 89
    with pytest.raises(fairdraw.SaveError, match="retired"):
        pity("rare", "jewel").randomizer(1).load(player.save())


def simulated_draws(seed):
    return fairdraw.load("nes").simulate(2e6, seed=seed).draws


def test_a_forked_process_can_simulate():
    simulated_draws(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(simulated_draws, [1, 2]).get(timeout=60) == [2_000_000] * 2


def test_tables_go_into_data_frames_and_reports_into_notebooks():
    report = fairdraw.load("gameboy").analyze(order=2)
    assert report.to_pandas().set_index("item").rate["L"] == pytest.approx(0.1074021332)
    assert report.to_polars("transitions").shape == (49, 8)
    assert report.to_polars("droughts")["worst"][0] == math.inf
    assert all(len(report.to_polars(name)) for name in report.tables)
    assert "&lt;svg" in report._repr_html_() and "L comes 24.8% less often" in str(report)


def test_logs_come_in_any_container():
    nes = fairdraw.load("nes")
    runs = [nes.randomizer(seed).draw(300) for seed in range(2)]
    columns = {"game": [1] * 300 + [2] * 300, "piece": runs[0] + runs[1]}
    frame, polar = pd.DataFrame(columns), pl.DataFrame(columns)
    frame.to_csv("log.csv")
    logs = [
        runs,
        np.array(runs),
        fairdraw.Log(frame.piece, by=frame.game),
        fairdraw.Log(polar["piece"], by=polar["game"]),
        fairdraw.Log(frame.piece[::-1], by=frame.game[::-1], reverse=True),
        fairdraw.Log(Path("log.csv"), by="game"),
    ]
    assert len({(a.runs, round(a.log_likelihood, 6)) for a in map(nes.audit, logs)}) == 1
    assert nes.audit("".join(runs[0])).log_likelihood == nes.audit(runs[0]).log_likelihood
    assert fairdraw.identify(runs, ["uniform", nes]).candidates[0]["name"] == "nes"


def test_a_tally_and_a_few_words_are_logs():
    rolls = [1] * 35 + [2] * 41 + [3] * 42 + [4] * 36 + [5] * 34 + [6] * 112
    die = fairdraw.load("d6")
    for tally in [Counter(rolls), pd.Series(rolls).value_counts()]:
        audit = die.audit(tally)
        assert (audit.verdict, audit.draws, audit.has_order) == ("inconsistent", 300, False)
    assert fairdraw.load("1/512").audit("0 of 900").verdict == "consistent"
    pairs = fairdraw.Log("left,right\n1,2\n3,4\n", column=["left", "right"])
    assert die.audit(pairs).draws == 4
    with pytest.raises(fairdraw.LogError, match="whole number"):
        die.audit({1: 0.5})


def test_errors_are_typed_and_keep_their_place():
    with pytest.raises(fairdraw.SpecError) as raised:
        fairdraw.parse("kind = 'bag'\nitmes = []")
    assert (raised.value.line, raised.value.column) == (2, 1)
    assert 'did you mean "items"' in raised.value.cause
    nes = fairdraw.load("nes")
    with pytest.raises(fairdraw.InputError, match="no item"):
        nes.ask("rate(Q)")
    with pytest.raises(fairdraw.LogError, match="row 2"):
        nes.audit(["I", "Q"])
    with pytest.raises(fairdraw.LogError, match="row 2: the value is missing"):
        nes.audit(pd.Series(["I", None]))
    with pytest.raises(fairdraw.SaveError):
        nes.randomizer(1).load("{")


def game_boy(state, dice):
    older, latest = state or (dice.below(7), dice.below(7))
    for _ in range(3):
        piece = dice.below(7)
        if older | latest | piece != older:
            break
    return "LJIOZST"[piece], (latest, piece)


def test_a_python_step_gets_the_exact_analysis_and_the_audit():
    mine, preset = fairdraw.Step("IJLOSTZ", game_boy), fairdraw.load("gameboy")
    for question in ["rate(L)", "sd(drought(I))", "rate(O after S, any)"]:
        assert mine.ask(question) == pytest.approx(preset.ask(question), rel=1e-9)
    assert mine.analyze().memory == 2
    log = mine.draw(2000, seed=1)
    assert preset.audit(log).verdict == "consistent"
    assert mine.audit(log).log_likelihood == pytest.approx(preset.audit(log).log_likelihood)
    assert mine.simulate(2e6, seed=1).items[2]["rate"]["counted"]["value"] < 0.11


def test_a_step_that_fails_raises_its_own_exception():
    with pytest.raises(ZeroDivisionError):
        fairdraw.Step("ab", lambda n, dice: ("a", 1 // dice.below(2)), 0).ask("rate(a)")
    with pytest.raises(fairdraw.InputError, match="not one of its items"):
        fairdraw.Step("ab", lambda n, dice: ("c", n)).draw(1, seed=1)


def test_long_work_frees_the_gil_and_answers_ctrl_c():
    # The timer's thread can only run, and raise the signal, if the GIL is free.
    # A process that is started in the background ignores the signal, and this would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        fairdraw.load("nes").simulate(1e14, seed=1)


def test_the_worked_example(capsys):
    runpy.run_path("root/python/examples/tetris.py")
    assert "gameboy: L is 10.7%, exactly 10.7%" in capsys.readouterr().out
    assert Path("tetris.png").stat().st_size > 10_000


def test_the_examples_in_the_manual():
    page = Path("root/docs/python.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert blocks
    Path("manual.py").write_text("\n".join(blocks), encoding="utf-8")
    runpy.run_path("manual.py")


def test_streams_inputs_and_exclusions_are_as_pinned():
    spec = fairdraw.load("root/corpus/setup.toml").given({"luck": 5}, exclude=["junk"])
    player = spec.randomizer(7, ["players", 42])
    draws = player.draw(25)
    counters = [
        f"{table}.{name}={value}"
        for table, values in player.counters().items()
        for name, value in values.items()
    ]
    game = spec.spawner(7, ["players", 42])
    game.start()
    spawned = [event["item"] for event in game.advance(1)]
    pinned = Path("root/corpus/setup.txt").read_text(encoding="utf-8").split()
    assert [",".join(line) for line in (draws, counters, spawned)] == pinned
    assert (player.counter("coin"), game.remaining) == (player.counters()["main"]["coin"], 0)


def test_the_effort_decides_what_is_solved():
    spec = fairdraw.load("tgm2")
    methods = [spec.ask("rate(I after J)", effort=effort).method for effort in (1e-6, 1)]
    assert methods == ["simulated", "exact"]
    with pytest.raises(fairdraw.InputError, match="effort"):
        spec.analyze(effort=-1)


def test_includes_labels_and_whole_distributions():
    chest = fairdraw.load("root/corpus/chest.toml")
    assert [chest.label("helm"), chest.label("boots")] == ["Iron helm", "boots"]
    assert chest.ask("mean(worth())") == pytest.approx(12)
    assert pickle.loads(pickle.dumps(chest)).items == chest.items

    dice = fairdraw.load("2d6")
    assert dice.ask("worth()").distribution == pytest.approx(
        {total: (6 - abs(total - 7)) / 36 for total in range(2, 13)}
    )
    assert "It is 7 on average" in str(dice.distribution("worth()"))


def test_a_sheet_takes_options():
    path = "root/corpus/faults/sheets/weight-and-chance.csv"
    with pytest.raises(fairdraw.Error, match="only one of the two"):
        fairdraw.load(path)
    assert fairdraw.load(path, ignore=["weight"], pick="each").ask("rate(ladle)") == pytest.approx(
        0.18
    )


def test_a_whole_game_is_reported():
    game = fairdraw.load("specs/game.toml")
    assert [source["drop"] for source in game.sources("potion").sources] == [
        "ogre",
        "bandit",
        "rat",
    ]
    assert game.analyze().drops["rat"]["worth"]["mean"]["value"] == 2.5
    assert "Streaks" in repr(game.analyze(full=True))
    assert "Streaks" not in repr(game.analyze())
    assert fairdraw.compare(game, game).is_same

//! Reports open with the answer, cover a whole game, and say "the same" only when that is known.

use crate::*;
use serde_json::Value;

fn out(line: &str) -> String {
    let ran = folder(&[])(line);
    assert!(ran.status < 2, "{line}: {}", ran.err);
    ran.out
}

/// Runs a command on `spec.toml`.
fn on(spec: &str, line: &str) -> Ran {
    folder(&[("spec.toml", spec)])(&format!("fairdraw {line}"))
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|_| panic!("{text}"))
}

fn first_sentence(line: &str) -> String {
    parsed(&out(&format!("{line} --json")))["summary"][0].as_str().unwrap().into()
}

fn compared(file: &str, edit: &str) -> String {
    format!("sed '{edit}' specs/{file} > new.toml; fairdraw compare specs/{file} new.toml")
}

#[test]
fn pity_opens_with_the_pulls_and_is_no_bias() {
    let line = "fairdraw analyze specs/banner.toml";
    assert_has(
        &first_sentence(line),
        "featured: half of players have it by 80 pulls, 99% by 161, everyone by 180",
    );
    assert_has(
        &out(line),
        "\"5\": half of players have it by 76 pulls, 99% by 83, everyone by 90 (1.61% of pulls)",
    );
    for line in [line, "fairdraw analyze specs/card-rarity.toml"] {
        assert!(!out(line).contains("bias") && !out(line).contains("often than"));
    }
    let focused =
        "(echo 'focus = [\"standard\"]'; cat specs/banner.toml) > s.toml; fairdraw analyze s.toml";
    assert!(first_sentence(focused).starts_with("standard: half of players have it by 81 pulls"));
}

#[test]
fn a_monster_a_sweep_and_a_level_open_with_what_they_are_asked() {
    let rat = "fairdraw analyze specs/game.toml --drop rat";
    // 2 gold, and a potion worth 10 one time in 20.
    assert_has(&first_sentence(rat), "A drop is worth 2.5 on average");
    assert_has(&out(rat), "potion: half of players have it by 14 drops, 99% by 90");
    assert!(!out(rat).contains("dagger"));

    let lucky =
        "kind = 'weighted'\nblank = 'nothing'\ninputs.luck = { default = 0, min = 0, max = 80 }
        items = { nothing = 90, gem = { weight = '10 + luck' } }";
    let sweep = parsed(&on(lucky, "analyze spec.toml --sweep luck --json").out);
    assert_eq!(sweep["values"].as_array().unwrap().len(), 81);
    let sweep = on(lucky, "analyze spec.toml --sweep luck").out;
    assert_has(&sweep, "buys - From luck 0 to 80, gem goes from 10% to 50% of draws");
    assert!(!sweep.contains("nothing"));

    let level = parsed(&out("fairdraw analyze specs/whack.toml --json"));
    let opening = level["summary"][0].as_str().unwrap();
    assert_has(opening, "A perfect score is always 11,750, and the level lasts about 2");
}

#[test]
fn the_rest_of_a_report_is_there_when_it_is_asked_for() {
    let brief = out("fairdraw analyze specs/banner.toml");
    assert_has(&brief, "--full adds droughts");
    assert!(!brief.contains("Streaks"));
    for option in ["--full", "--markdown"] {
        let full = out(&format!("fairdraw analyze specs/banner.toml {option}"));
        assert!(
            full.contains("Streaks") && !full.contains("--full") && !full.contains("e-5"),
            "{full}"
        );
    }
    assert_has(&out("fairdraw analyze gameboy"), "I, J, Z 13.7%");
    assert_eq!(out("fairdraw analyze gameboy --csv").lines().count(), 8);
    let game = parsed(&out("fairdraw analyze specs/game.toml --json"));
    assert_eq!(game["drops"]["rat"]["worth"]["mean"]["value"], 2.5);
}

#[test]
fn the_disclosure_has_the_ramp_the_coin_toss_and_the_guarantees_of_groups() {
    let page = out("fairdraw odds specs/banner.toml");
    for part in [
        "4 or better within 10",
        "1 to 73 0.6% 74 6.6% 75 12.6%",
        "89 96.6% 90 100%",
        "is featured with a chance of 50%. If it is not, the next \"5\" is sure to be",
        "Total 100%",
    ] {
        assert_has(&page, part);
    }
    assert!(!page.contains("no limit") && !page.contains("banner.toml"));
    assert_has(&out("fairdraw odds specs/ten-pull.toml"), "Guaranteed: rare or star in every drop");
}

#[test]
fn the_disclosure_has_labels_and_rarities_and_nothing_internal() {
    let page = out("fairdraw odds specs/game.toml --drop dragon --markdown");
    assert_has(&page, "# Drop rates: Elder dragon");
    assert_has(&page, "| legendary | 1% | 100 | | 69 | | · Dragon egg | 1% | 100 | 1 | 69 |");
    assert_has(&page, "200 to 400, 300 on average");
    for internal in ["gear", "crown", "Sunken", ".toml", "nothing"] {
        assert!(!page.contains(internal), "{internal} in {page}");
    }
    let ran = folder(&[])("fairdraw odds specs/loot.csv --markdown");
    assert!(!ran.out.contains("loot.csv") && ran.err.contains("loot.csv"));
}

#[test]
fn sources_come_best_first() {
    let found = parsed(&out("fairdraw odds specs/game.toml --item potion --json"));
    let sources = found[0]["sources"].as_array().unwrap().iter();
    let sources = sources.map(|source| {
        (source["drop"].as_str().unwrap(), source["per_drop"]["value"].as_f64().unwrap())
    });
    let expected = [("ogre", 0.6), ("bandit", 0.25), ("rat", 0.05)];
    assert_eq!(sources.len(), 3);
    assert!(
        sources
            .zip(expected)
            .all(|(found, due)| found.0 == due.0 && is_close(found.1, due.1, 1e-12))
    );
    assert_has(
        &out("fairdraw odds specs/game.toml --item crown"),
        "Nothing gives Sunken crown with these inputs, but Elder dragon does with level 30 to 60",
    );
}

#[test]
fn compare_leads_with_each_change_and_its_inputs() {
    let deleted = compared("boss.toml", "/^legendary/d; /legendary)/d");
    assert_has(&first_sentence(&deleted), "legendary can no longer come");
    let found = parsed(&out(&format!("{deleted} --json")));
    assert_eq!(found["changes"][0]["only_with"], serde_json::json!({ "level": [30, 60] }));
    assert_eq!(found["drops"]["boss"]["became_impossible"][1][0], "legendary");

    let luckier = first_sentence(&compared("boss.toml", r"s/2 \* luck/20 * luck/"));
    assert_has(&luckier, "sword comes in");
    assert_has(&luckier, "It differs only with luck 1 to 50");
    let poorer = first_sentence(&compared("boss.toml", "s/50, 120/5, 12/"));
    assert_eq!(poorer, "boss: a drop with any gold has 8.5 on average, down from 85.");

    assert_eq!(
        first_sentence(&compared("game.toml", "/^rat/d")),
        "In new.toml, the drop rat is gone."
    );
    assert_has(
        &first_sentence(&compared("game.toml", "s/value = 10,/value = 90,/")),
        "rat: a drop is worth 6.5",
    );
}

#[test]
fn compare_says_the_same_only_when_that_is_known() {
    let is_same = |edit: &str| {
        parsed(&out(&format!("{} --json", compared("game.toml", edit))))["is_same"] == true
    };
    assert!(is_same("s/Four monsters/4/; s/Frost wand/Ice wand/"));
    // The mean and the ends are as they were, and the spread is not.
    let flatter = r#"s/"2d6"/[2, 12]/"#;
    assert!(!is_same(flatter) && !is_same("s/max = 100/max = 200/"));
    assert_has(&out(&compared("game.toml", flatter)), "The rules of bandit differ");
    assert!(!out(&compared("game.toml", flatter)).contains("are the same"));
}

#[test]
fn compare_says_what_saves_would_lose_and_what_players_score() {
    let renamed = out(&compared("banner.toml", r#"s/item = "4"/item = "four"/"#));
    assert_has(&renamed, "A save from specs/banner.toml can be refused by new.toml");
    assert_has(&out(&compared("banner.toml", "s/0.6%/0.7%/")), "lose no progress");
    let faster = out(&compared("levels.toml", "s/700 - 40/600 - 40/"));
    assert_has(&faster, "an ordinary player scores about");
    assert_has(&faster, "An ordinary player scores about");
}

const TWO_INPUTS: &str = "
inputs.luck = { default = 0, min = 0, max = 299 }
inputs.level = { default = 1, min = 1, max = 60 }
drops.rat.rolls = { tail = '10%', gold = { quantity = 'level * 1000 + luck' } }
drops.boss.rolls = { gem = { chance = 'luck / 1000 + level / 100000' }, crown = { when = 'level > 50 and luck > 9', chance = '1%' } }";

#[test]
fn check_tries_only_the_inputs_that_bear_on_a_promise() {
    let standing = |promise: &str| {
        let spec = format!("promises = ['{promise}']{TWO_INPUTS}");
        let check = parsed(&on(&spec, "check spec.toml --json").out)[0].take();
        (
            check["promises"][0]["status"].as_str().unwrap().to_owned(),
            check["settings"].as_u64().unwrap(),
        )
    };
    assert_eq!(standing("rat: rate(tail) = 10%"), ("proved".into(), 1));
    assert_eq!(standing("boss: rate(crown) <= 1%"), ("proved".into(), 18_000));
    assert_eq!(standing("boss: rate(crown) = 0").0, "broken");
    assert_eq!(standing("rat: min(amount(gold)) >= 1").0, "not_proved");
}

#[test]
fn a_promise_can_be_about_each_drop() {
    let line = "sed 's/rate(legendary) <= 5%/rate(potion) <= 10%/' specs/game.toml > s.toml; fairdraw check s.toml";
    assert_has(&out(line), "rate(potion) is 40% with ogre. It is broken in bandit and ogre.");
    assert_eq!(shell("fairdraw check specs/game.toml").status, 0);
    let tuned = out(
        "fairdraw tune specs/game.toml --vary drops.ogre.rolls.potion.chance --goal 'each drop: rate(potion) <= 30%'",
    );
    assert_has(&tuned, "chance = \"30%\"");
    assert_has(&refusal("preset = 'nes'\npromises = ['each drop: rate(I) > 0']"), "no drops");
}

#[test]
fn what_holds_by_definition_needs_no_chain() {
    let items =
        Vec::from_iter((0..60).map(|item| format!("i{item} = {}", 1 + item % 4))).join(", ");
    let bag = |promise: &str| {
        let spec =
            format!("kind = 'bag'\ngap = 5\npromises = ['{promise}']\nitems = {{ {items} }}");
        parsed(&on(&spec, "check spec.toml --json --effort 0.01").out)[0]["promises"][0]["status"]
            .take()
    };
    for promise in [
        "min(drought(i3)) >= 5",
        "repeat() = 0",
        "P(drought(i7) < 5) = 0",
        "max(drought(i3)) <= 292",
    ] {
        assert_eq!(bag(promise), "proved", "{promise}");
    }
    assert_eq!(bag("min(drought(i3)) >= 6"), "broken");
    assert_eq!(bag("max(drought(i3)) <= 291"), "not_proved");
}

const BOMBS: &str = "kind = 'bag'\nitems = { mole = 10, bomb = 10 }
[spawner]\nslots = 9\ntick_ms = 1000\nlifetime = 2\nscores = { mole = 100, bomb = -300 }";

#[test]
fn a_perfect_score_leaves_the_bombs_alone_and_players_do_not() {
    let level = parsed(&on(BOMBS, "analyze spec.toml --json").out)["level"].take();
    assert_eq!(level["points"]["mean"]["value"], 1000);
    let model = model(BOMBS);
    assert_eq!(model.ask("mean(score(10, 100%))").unwrap().value, Some(1000.0));
    // With time for any number of tries, every mole is hit, and so is each bomb that is mistaken for one.
    let [low, high] = model.ask("mean(score(10, 90%))").unwrap().interval.unwrap();
    assert!(low < 700.0 && 700.0 < high && high - low < 40.0, "{low} to {high}");
    assert_has(&shell("fairdraw ask nes 'score(450, 85%)'").err, "[spawner]");
}

#[test]
fn a_score_can_be_tuned() {
    let line = "fairdraw tune specs/whack.toml --vary spawner.tick_ms --goal 'mean(score(450, 85%)) = 9000' --json";
    let tuning = parsed(&out(line));
    assert_eq!(
        (&tuning["met"], &tuning["goals"][0]["method"]),
        (&true.into(), &"simulated".into())
    );
    let score = model(tuning["spec"].as_str().unwrap()).ask("mean(score(450, 85%))").unwrap();
    let [low, high] = score.interval.unwrap();
    assert!(low <= 9000.0 && 9000.0 <= high);
}

const COIN_TOSS: &str =
    "kind = 'pity'\notherwise = 'junk'\ntiers = [{ item = 'five', chance = '1%', certain = 10 }]
[tables.five]\nkind = 'rules'\ncounters.lost = 0\noutcomes = [
  { item = 'hero', chance = 'if(lost, 100%, 50%)', set.lost = 0 },
  { item = 'other', chance = 'rest', set.lost = 1 }]";

#[test]
fn a_coin_toss_written_as_rules_is_disclosed_and_its_loss_is_a_change() {
    let run = folder(&[
        ("old.toml", COIN_TOSS),
        ("new.toml", &COIN_TOSS.replace("100%, 50%", "50%, 75%")),
    ]);
    let page = run("fairdraw odds old.toml").out;
    assert_has(
        &page,
        "The chance of hero on each five, until the first one five chance 1 50% 2 100%",
    );
    assert!(!page.contains("chance of other"));
    assert_has(&run("fairdraw compare old.toml new.toml").out, "hero is no longer guaranteed");
}

#[test]
fn each_item_is_compared_and_checked_over_its_own_inputs() {
    let orc = "promises = ['orc: rate(gold) = 100%']
        inputs.level = { default = 1, min = 1, max = 100 }
        inputs.luck = { default = 0, min = 0, max = 100 }
        tables.gems = { kind = 'weighted', items = { ruby.weight = '1 + luck', opal = 9, jet = 9 } }
        drops.orc.rolls = { gold = { quantity = 'level' }, gems = { times = 2, unique = true } }";
    let gated = orc.replace("'level' }", "'level', when = 'level < 20 or level > 80' }");
    let run = folder(&[("old.toml", orc), ("new.toml", &gated)]);
    assert_has(
        &run("fairdraw compare old.toml new.toml").out,
        "It differs only with level 20 to 80",
    );
    assert_eq!(run("fairdraw check old.toml").status, 0);
}

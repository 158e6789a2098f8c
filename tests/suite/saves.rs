//! Saves under edited specs: what is carried along, what is refused, and what `check` proves.

use crate::random_specs::{cases, random};
use crate::*;
use fairdraw::{ChangeKind, Dice, MAIN};
use fairdraw_analysis::{Progress, Standing, check_saves};
use fairdraw_spec::Player;

fn under(spec: &Spec, player: &Player) -> Player {
    spec.resume(&stored(player)).unwrap().0
}

/// Each tier is certain on its 90th try, and never comes before.
fn pity(tiers: &[&str], more: &str) -> Spec {
    let tier = |item: &&str| format!("{{ item = '{item}', chance = 0, certain = 90 }}");
    let tiers: Vec<String> = tiers.iter().map(tier).collect();
    spec(&format!("kind = 'pity'\notherwise = 'junk'\ntiers = [{}]\n{more}", tiers.join(", ")))
}

fn after_draws(spec: &Spec, draws: usize) -> Player {
    let mut player = spec.randomizer(1);
    player.nth(draws - 1);
    player
}

#[test]
fn a_save_goes_through_any_spec_that_opens_it_and_comes_back_whole() {
    let others: Vec<Spec> = cases(60).map(|case| case.spec).collect();
    let mut trips = 0;
    for case in cases(150) {
        for other in &others {
            let Ok((visitor, _)) = other.resume(&stored(&case.player)) else { continue };
            // Coming back is refused only where it would strand what the other spec started.
            let Ok((back, _)) = case.spec.resume(&stored(&visitor)) else { continue };
            assert_eq!(back.counters(), case.player.counters(), "{case}\nthrough {}", other.text());
            assert!(
                back.take(50).eq(case.player.clone().take(50)),
                "{case}\nthrough {}",
                other.text()
            );
            trips += 1;
        }
    }
    assert!(trips > 1000, "{trips}");
}

#[test]
fn inputs_and_exclusions_that_are_undone_before_a_draw_change_nothing() {
    for (case, seed) in cases(400).zip(0..) {
        let mut player = case.player.clone();
        let dice = &mut random(seed);
        let before = player.rule().clone();
        for _ in 0..4 {
            _ = case.spec.set_input(&mut player, "luck", dice.below(3) as i64);
            _ = case.spec.set_excluded(
                &mut player,
                ["a", "b", "c"][dice.index(3)],
                dice.chance(2, 3),
            );
            player = under(&case.spec, &player);
        }
        player.switch(before);
        assert!(player.take(60).eq(case.player.clone().take(60)), "{case}");
    }
}

#[test]
fn an_excluded_item_stays_drawn_for_just_its_bagful() {
    for bag in ["{ sword = 1, junk = 9 }", "{ sword = 1, junk = 900 }"] {
        let spec = spec(&format!("kind = 'bag'\nitems = {bag}"));
        let junk = (1.0 / spec.randomizer(0).odds()[0]).round() as usize - 1;
        for (draws, in_bulk) in
            [1, junk - 1, junk, 2 * junk].into_iter().flat_map(|n| [(n, true), (n, false)])
        {
            let mut player = spec.randomizer(1);
            player.set_counter(MAIN, "sword", 1).unwrap();
            spec.set_excluded(&mut player, "sword", true).unwrap();
            match in_bulk {
                true => player.fill_indices(&mut vec![0; draws]),
                false => (0..draws).for_each(|_| {
                    player.draw();
                    player = under(&spec, &player);
                }),
            }
            spec.set_excluded(&mut player, "sword", false).unwrap();
            assert_eq!(player.counter(MAIN, "sword"), Some((draws < junk).into()), "{bag} {draws}");
        }
    }
}

#[test]
fn a_tier_that_is_gone_is_carried_through_play_and_comes_back() {
    let both = pity(&["rare", "gem"], "");
    let one = pity(&["rare"], "");
    let (mut player, changes) = one.resume(&stored(&after_draws(&both, 40))).unwrap();
    let loss = &changes[1];
    assert_eq!((loss.kind, loss.lost), (ChangeKind::Removed, 40));
    assert_eq!((loss.table.as_deref(), loss.name.as_deref()), (Some(MAIN), Some("gem")));

    player.nth(4);
    assert_eq!(one.resume(&stored(&player)).unwrap().1, []);
    let back = under(&both, &under(&one, &player));
    assert_eq!([back.counter(MAIN, "rare"), back.counter(MAIN, "gem")], [Some(45), Some(40)]);
}

#[test]
fn a_rename_can_be_rolled_back_and_made_again() {
    let old = pity(&["rare"], "");
    let new = pity(&["epic"], "catalog.epic.was = ['rare']");
    let mut player = after_draws(&old, 10);
    for (spec, name, misses) in [(&new, "epic", 11), (&old, "rare", 12), (&new, "epic", 13)] {
        player = under(spec, &player);
        player.draw();
        assert_eq!(player.counter(MAIN, name), Some(misses));
    }
}

#[test]
fn the_top_table_can_move_down_a_level() {
    let nested = |was: &str| {
        let banner = pity(&["rare"], "").text().to_owned();
        spec(&format!("{was}\nkind = 'weighted'\nitems = ['banner']\n[tables.banner]\n{banner}"))
    };
    let player = after_draws(&pity(&["rare"], ""), 10);
    assert_has(&nested("").resume(&stored(&player)).unwrap_err().message, "was = [\"main\"]");
    let moved = under(&nested("catalog.banner.was = ['main']"), &player);
    assert_eq!(moved.counter("banner", "rare"), Some(10));
    assert_eq!(under(&pity(&["rare"], ""), &moved).counter(MAIN, "rare"), Some(10));
}

#[test]
fn retired_progress_may_stop_counting() {
    let player = after_draws(&pity(&["rare"], ""), 10);
    let (patched, changes) =
        pity(&["epic"], "retired = ['rare']").resume(&stored(&player)).unwrap();
    assert_eq!(patched.counter(MAIN, "epic"), Some(0));
    assert!(changes.iter().any(|change| (change.kind, change.lost) == (ChangeKind::Retired, 10)));
}

#[test]
fn a_patch_that_was_rolled_back_does_not_spoil_a_later_rename() {
    let luck = |name: &str| format!("inputs.{name} = {{ default = 0, min = 0, max = 50 }}\n");
    let nested = |tables: &[&str], more: &str| {
        let banner = pity(&["rare"], "").text().to_owned();
        let defined: String =
            tables.iter().map(|name| format!("[tables.{name}]\n{banner}")).collect();
        spec(&format!("{more}\nkind = 'bag'\nitems = {tables:?}\n{defined}"))
    };
    let was = "catalog = { epic.was = ['rare'], fortune.was = ['luck'] }";
    let histories = [
        [
            pity(&["rare"], &luck("luck")),
            pity(&["epic", "rare"], &luck("fortune")),
            pity(&["epic"], &(luck("fortune") + was)),
        ],
        [
            nested(&["old"], &luck("luck")),
            nested(&["new", "old"], &luck("fortune")),
            nested(
                &["new"],
                &(luck("fortune") + &was.replace("epic", "new").replace("rare", "old")),
            ),
        ],
    ];
    for ([first, mistake, rename], (table, item)) in
        histories.iter().zip([(MAIN, "epic"), ("new", "rare")])
    {
        let mut player = after_draws(first, 80);
        first.set_input(&mut player, "luck", 40).unwrap();
        player = under(first, &under(mistake, &player));
        player.draw();
        let renamed = under(rename, &player);
        assert_eq!(renamed.counter(table, item), Some(81));
        assert_eq!(renamed.rule().setting().inputs["fortune"], 40);
        assert_eq!(under(first, &renamed).counters(), player.counters());
        assert_eq!(under(first, &renamed).rule().setting(), player.rule().setting());
    }
}

#[test]
fn a_top_table_comes_back_up_from_under_one_of_its_kind() {
    let old = pity(&["rare"], "");
    let new = pity(&["ban"], &format!("catalog.ban.was = ['main']\n[tables.ban]\n{}", old.text()));
    let mut player = under(&new, &after_draws(&old, 50));
    player.nth(3);
    let back = under(&old, &player);
    assert_eq!(back.counter(MAIN, "rare"), Some(50));
    assert_eq!(under(&new, &back).counters(), player.counters());
}

#[test]
fn a_rename_to_a_retired_name_can_be_rolled_back() {
    let old = pity(&["rare"], "retired = ['epic']");
    let renamed = under(&pity(&["epic"], "catalog.epic.was = ['rare']"), &after_draws(&old, 50));
    assert_eq!(under(&old, &renamed).counter(MAIN, "rare"), Some(50));
}

#[test]
fn a_table_in_play_keeps_its_name_against_a_rename_onto_it() {
    let table = |name: &str, item: &str| format!("[tables.{name}]\n{}", pity(&[item], "").text());
    let old =
        spec(&format!("kind = 'bag'\nitems = ['x', 'y']\n{}{}", table("x", "a"), table("y", "b")));
    let new = "catalog.y.was = ['x']\nretired = ['x', 'b']\nkind = 'bag'\nitems = ['y']\n";
    let player = after_draws(&old, 9);
    let patched = under(&spec(&(new.to_owned() + &table("y", "a"))), &player);
    assert_eq!(under(&old, &patched).counters(), player.counters());
}

#[test]
fn pity_can_be_added_to_plain_weights_and_is_then_guarded() {
    let plain = after_draws(&spec("kind = 'weighted'\nitems = ['rare', 'junk']"), 5);
    let mut player = under(&pity(&["rare"], ""), &plain);
    player.draw();
    let refusal = pity(&["epic"], "retired = ['main']").resume(&stored(&player)).unwrap_err();
    assert_has(&refusal.message, "catalog.\"epic\".was = [\"rare\"]");
}

#[test]
fn a_former_name_must_be_of_use_and_lead_one_way() {
    let refusal = |more: &str| {
        let text = pity(&["rare", "epic"], "").text().to_owned() + more;
        Spec::parse(&text).unwrap_err().to_string()
    };
    assert_has(&refusal("catalog.epik.was = ['old']"), "did you mean \"epic\"?");
    assert_has(&refusal("catalog.epic.was = ['rare']"), "could be \"epic\" or \"rare\"");
    assert_has(&refusal("catalog = { epic.was = ['old'], rare.was = ['old'] }"), "just one");
}

#[test]
fn a_save_that_carries_everything_is_as_pinned() {
    let table = |name: &str, item: &str| {
        format!("[tables.{name}]\nkind = 'prd'\nchance = '9%'\nhit = '{item}'\n")
    };
    let old = spec(&format!(
        "inputs.luck = {{ default = 9, min = 0, max = 9 }}\nkind = 'bag'\nitems = ['a', 'b', 'c']\n{}{}",
        table("a", "x"),
        table("b", "y")
    ));
    let new = spec(&format!(
        "catalog.z.was = ['x']\nkind = 'bag'\nitems = ['a', 'c']\n{}",
        table("a", "z")
    ));
    let player = after_draws(&old, 8);
    let pinned = include_str!("../../corpus/carried.json").trim();
    assert_eq!(serde_json::to_string(&under(&new, &player).save()).unwrap(), pinned);
    let (back, _) = old.resume(&serde_json::from_str(pinned).unwrap()).unwrap();
    assert!(back.take(50).eq(player.take(50)));
}

#[test]
fn what_check_proves_of_saves_holds_for_real_ones() {
    let specs: Vec<Spec> = cases(70).map(|case| case.spec).collect();
    let progress = |player: &Player| -> Vec<(String, String, i64)> {
        let is_progress = |table: &String| {
            let kind = &serde_json::json!(player.save())["tables"][table]["kind"];
            kind != "bag" && kind != "recency"
        };
        let tables = player.counters().into_iter().filter(|(table, _)| is_progress(table));
        tables
            .flat_map(|(table, all)| all.into_iter().map(move |(name, n)| (table.clone(), name, n)))
            .collect()
    };
    let mut proved = 0;
    for (old, new) in specs.iter().flat_map(|old| specs.iter().map(move |new| (old, new))) {
        if check_saves(old, new, &Progress::default()).unwrap().status != Standing::Proved {
            assert!(!std::ptr::eq(old, new));
            continue;
        }
        proved += 1;
        let mut player = old.randomizer(proved);
        for luck in (0..3).cycle().take(12) {
            _ = old.set_input(&mut player, "luck", luck);
            player.draw();
            let loaded = under(new, &player);
            for (table, name, value) in progress(&player) {
                assert_eq!(
                    loaded.counter(&table, &name).unwrap_or(0),
                    value,
                    "{}\n{}",
                    old.text(),
                    new.text()
                );
            }
        }
    }
    assert!(proved > 300, "{proved}");
}

#[test]
fn check_names_the_progress_that_saves_would_lose() {
    let capped = |cap: u32| {
        format!(
            "kind = 'rules'\ncounters.n = 0\noutcomes = [{{ item = 'x', chance = 1, set.n = 'min(n + 1, {cap})' }}]"
        )
    };
    let allowed = format!("retired = ['n']\n{}", capped(50));
    let run = folder(&[("89.toml", &capped(89)), ("50.toml", &capped(50)), ("ok.toml", &allowed)]);
    for (new, old, status, part) in [
        ("faults/pity-was.toml", "faults/pity.toml", 0, "Proved: every save"),
        ("faults/pity-renamed.toml", "faults/pity.toml", 1, "can be refused"),
        ("89.toml", "50.toml", 0, "Proved"),
        ("ok.toml", "89.toml", 0, "Proved"),
        ("50.toml", "89.toml", 1, "can be 89 in a save, which becomes 50"),
    ] {
        let ran = run(&format!("fairdraw check {new} --saves-from {old}"));
        assert_eq!(ran.status, status, "{}", ran.out);
        assert_has(&ran.out, part);
    }
}

fn opening(order: &str) -> Spec {
    spec(&format!("kind = 'sequence'\nthen = 'x'\norder = {:?}", Vec::from_iter(order.chars())))
}

#[test]
fn no_edit_of_an_opening_gives_any_of_it_twice() {
    let orders = ["abc", "a", "ac", "cba", "dabc", "abcd", "adc", "bd"];
    for (old, new) in orders.iter().flat_map(|old| orders.map(|new| (old, new))) {
        for draws in 1..=old.len() {
            let rest: String =
                under(&opening(new), &after_draws(&opening(old), draws)).take(5).collect();
            assert!(
                !rest.contains(|item| old[..draws].contains(item)),
                "{old} {draws} {new} {rest}"
            );
            assert!(draws < old.len() || rest == "xxxxx", "{old} {new} {rest}");
        }
    }
    let rest: String = under(&opening("abcd"), &after_draws(&opening("abc"), 1)).take(4).collect();
    assert_eq!(rest, "bcdx");
}

#[test]
fn an_edited_opening_is_not_proved_harmless() {
    let standing = |new: &str| {
        check_saves(&opening("abc"), &opening(new), &Progress::default()).unwrap().status
    };
    assert_eq!([standing("abc"), standing("a")], [Standing::Proved, Standing::NotProved]);
}

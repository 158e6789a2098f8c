//! Ways in which a save, or the file that holds it, could come to harm.

use crate::*;
use fairdraw::{Bag, MAIN, Randomizer};

const AT_89: &str = "fairdraw counters faults/pity.toml --state s.json --seed 1 --set legendary=89";

#[test]
fn excluding_an_item_and_letting_it_back_changes_nothing() {
    let spec = Spec::load("corpus/faults/sword-bag.toml").unwrap();
    let mut player = spec.randomizer(1);
    let mut undisturbed = spec.randomizer(1);
    for _ in 0..1000 {
        assert_eq!(player.draw(), undisturbed.draw());
        spec.set_excluded(&mut player, "sword", true).unwrap();
        spec.set_excluded(&mut player, "sword", false).unwrap();
    }
    assert_eq!(player.save(), undisturbed.save());
}

#[test]
fn one_draw_waits_for_another_on_the_same_save() {
    let run = folder(&[]);
    let draw = "fairdraw draw faults/big-bag.toml --state s.json --seed 1";
    run(&format!("for n in 1 2 3 4; do {draw} -n 300000 > /dev/null & done; wait"));
    let counters = run("fairdraw counters faults/big-bag.toml --state s.json").out;
    let counters: serde_json::Value = serde_json::from_str(&counters).unwrap();
    let drawn = |item: &str| counters["main"][item].as_u64().unwrap();
    assert_eq!(drawn("a") + drawn("b"), 1_200_000);
    assert_eq!(run("ls -A").out, "faults\ns.json\nspecs\n");
}

#[test]
fn a_pity_count_is_not_wiped_by_a_rename() {
    let run = folder(&[]);
    run(&format!("{AT_89}; cp s.json before.json"));
    for other in ["faults/pity-renamed.toml", "specs/banner-reset.toml"] {
        let refused = run(&format!("fairdraw draw {other} --state s.json"));
        assert_eq!((refused.status, run("cmp s.json before.json").status), (2, 0));
        assert_has(&refused.err, "\"legendary\" at 89");
    }
    assert_has(&run("fairdraw counters faults/pity-was.toml --state s.json").out, "\"mythic\": 89");
    assert_eq!(run("fairdraw draw faults/pity-was.toml --state s.json").out, "mythic\n");
}

#[test]
fn a_renamed_table_or_counter_has_the_same_cure() {
    let text = |table: &str, counter: &str, catalog: &str| {
        format!(
            "{catalog}\nkind = 'weighted'\nitems = ['{table}']
             [tables.{table}]\nkind = 'rules'\ncounters.{counter} = 0
             outcomes = [{{ item = 'x', chance = 1, set.{counter} = 'min({counter} + 1, 99)' }}]"
        )
    };
    let mut player = spec(&text("box", "n", "")).randomizer(1);
    player.nth(6);
    for (table, counter, catalog) in
        [("chest", "n", "catalog.chest.was = ['box']"), ("box", "k", "catalog.k.was = ['n']")]
    {
        let refusal = spec(&text(table, counter, "")).resume(&player.save()).unwrap_err();
        assert_has(&refusal.message, "was = [");
        let (resumed, _) = spec(&text(table, counter, catalog)).resume(&player.save()).unwrap();
        assert_eq!(resumed.counter(table, counter), Some(7));
    }
}

#[test]
fn a_page_is_never_written_over_an_input() {
    let run = folder(&[("log", "I\nJ\nL\n")]);
    run(
        "fairdraw draw nes --seed 1 --state save; ln -s specs/whack.toml link.html; cat save log link.html > before",
    );
    for line in [
        "analyze nes --state save --html save",
        "audit nes log --html ./log",
        "audit nes - --html log < log",
        "odds specs/whack.toml --html link.html",
    ] {
        assert_eq!(run(&format!("fairdraw {line}")).status, 2, "{line}");
    }
    assert_eq!(run("cat save log link.html | cmp - before").status, 0);
}

#[test]
fn a_link_to_a_missing_save_is_refused() {
    let run = folder(&[]);
    let ran = run("ln -s unmounted/s.json s.json; fairdraw draw nes --seed 1 --state s.json");
    assert_eq!((ran.status, run("test -L s.json").status), (2, 0));
    assert_has(&ran.err, "a link to a file that is missing");
}

#[test]
fn an_exclusion_that_stays_is_said_and_can_be_undone() {
    let run = folder(&[]);
    let draw = "fairdraw draw 7-bag --seed 1 --state s.json -n 30";
    assert_has(&run(&format!("{draw} --exclude I")).err, "the save excludes \"I\"; --allow");
    assert!(!run(draw).out.contains('I'));
    assert!(run(&format!("{draw} --allow I")).out.contains('I'));
}

#[test]
fn a_save_whose_exclusions_leave_nothing_still_opens() {
    let items = |items: &str| spec(&format!("kind = 'weighted'\nitems = [{items}]"));
    let three = items("'a', 'b', 'c'");
    let two = items("'a', 'b'");
    let mut player = three.randomizer(1);
    three.set_excluded(&mut player, "a", true).unwrap();
    three.set_excluded(&mut player, "b", true).unwrap();
    let (mut player, changes) = two.resume(&player.save()).unwrap();
    assert_has(&changes[0].to_string(), "\"b\" can no longer be excluded");
    assert_eq!(player.draw(), "b");
    assert_eq!(three.resume(&player.save()).unwrap().0.odds(), [0.0, 0.0, 1.0]);

    two.set_excluded(&mut player, "b", false).unwrap();
    assert_eq!(three.resume(&player.save()).unwrap().0.odds(), [0.0, 0.5, 0.5]);
}

#[test]
fn an_edited_drop_or_level_is_reported() {
    let edited = |name: &str, old: &str, new: &str| {
        assert!(spec(name).text().contains(old));
        spec(&spec(name).text().replace(old, new))
    };
    let save = spec("boss.toml").randomizer(1).save();
    let (_, changes) = edited("boss.toml", "gear = 3", "gear = 2").resume(&save).unwrap();
    assert_has(&changes[0].to_string(), "the drop \"boss\" has changed");

    let game = |spec: Spec| fairdraw::spawner::Spawner::new(spec.level(spec.tree()).unwrap(), 1);
    let changes =
        game(edited("whack.toml", "= 100", "= 101")).load(&game(spec("whack.toml")).save());
    assert_has(&changes.unwrap()[0].to_string(), "scores have changed");
}

#[test]
fn a_save_works_in_a_format_that_does_not_name_its_fields() {
    for name in ["7-bag", "banner.toml", "boss.toml", "tgm2"] {
        let save = spec(name).randomizer(1).save();
        assert_eq!(postcard::from_bytes(&postcard::to_vec(&save).unwrap()), Ok(save));
    }
    let level = spec("whack.toml");
    let save = fairdraw::spawner::Spawner::new(level.level(level.tree()).unwrap(), 1).save();
    assert_eq!(postcard::from_bytes(&postcard::to_vec(&save).unwrap()), Ok(save));
}

#[test]
fn loading_brings_the_inputs_of_the_save() {
    let mut lucky = spec("boss.toml").randomizer(1);
    spec("boss.toml").set_input(&mut lucky, "luck", 50).unwrap();
    let mut player = spec("boss.toml").randomizer(2);
    assert!(player.load(&lucky.save()).unwrap().is_empty());
    assert_eq!(player.save(), lucky.save());
}

#[test]
fn items_that_display_alike_are_not_saved() {
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
    struct Potion(u8);
    impl std::fmt::Display for Potion {
        fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("potion")
        }
    }
    let mut player = Randomizer::new(Bag::of([Potion(1), Potion(2)]).unwrap(), 1);
    let refusal = serde_json::to_string(&player.save()).unwrap_err();
    assert_has(&refusal.to_string(), "both display as \"potion\"");
    assert!(player.load(&player.save()).is_err());
}

#[test]
fn a_pity_count_cannot_be_set_past_its_cap() {
    let mut player = spec("banner.toml").randomizer(1);
    assert!(player.set_counter(MAIN, "5", 5000).is_err());
    assert!(player.set_counter(MAIN, "5", 90).is_err());
    // A higher tier can put this one off past its own cap.
    player.set_counters(MAIN, &[("5", 89), ("4", 10)]).unwrap();
}

#[test]
fn deep_nesting_and_long_levels_stay_within_a_gigabyte() {
    let table =
        |n: u32| format!("[tables.t{n}]\nkind = 'weighted'\nitems = ['i{n}', 't{}']\n", n + 1);
    let deep = "kind = 'weighted'\nitems = ['t0']\n".to_owned()
        + &String::from_iter((0..10_000).map(table));
    let level = |draws: u32| {
        format!(
            "preset = 'nes'\nspawner = {{ slots = 9, tick_ms = 1, lifetime = 2, draws = {draws} }}"
        )
    };
    let run = folder(&[
        ("deep.toml", &deep),
        ("long.toml", &level(100_000)),
        ("longer.toml", &level(1_000_000)),
    ]);
    let limited = |line: &str| run(&format!("ulimit -v 1000000; fairdraw {line} > /dev/null"));
    assert_eq!(
        (limited("odds deep.toml").status, limited("spawn long.toml --seed 1").status),
        (0, 0)
    );
    assert_has(&limited("spawn longer.toml --seed 1").err, "at most 100000 entries");
}

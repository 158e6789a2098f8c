//! The sequences and saves that every platform, binding and release must give.
//!
//! The corpus is never edited, only added to: its specs and saves are also the format-1 fixtures.

use fairdraw::spawner::Spawner;
use fairdraw_spec::Spec;
use std::time::Duration;

fn rows(corpus: &str) -> impl Iterator<Item = Vec<&str>> {
    corpus.lines().skip(1).map(|line| line.split('\t').collect())
}

#[test]
fn draws_and_saves_are_as_pinned() {
    for row in rows(include_str!("../../../corpus/pinned.tsv")) {
        let [spec, seed, stream, draws, save, more] = row[..] else { panic!("{row:?}") };
        let spec = Spec::parse(spec).unwrap();
        let seed = fairdraw::Seed::from(seed.parse::<u64>().unwrap());
        let mut player =
            spec.randomizer(if stream.is_empty() { seed } else { seed.stream(stream) });
        assert_eq!(player.by_ref().take(40).collect::<Vec<_>>().join(","), draws);
        assert_eq!(serde_json::to_string(&player.save()).unwrap(), save);
        let (resumed, changes) = spec.resume(&serde_json::from_str(save).unwrap()).unwrap();
        assert_eq!(
            (resumed.take(40).collect::<Vec<_>>().join(",").as_str(), changes),
            (more, vec![])
        );
    }
}

/// What a drop and a level make, and the save after that, for one format of saves. Then what they
/// make after the pinned save is loaded.
fn drop_and_level(pinned: &[&str]) -> [String; 6] {
    let spec = Spec::parse(include_str!("../../../corpus/format-1.toml")).unwrap();
    let mut player = spec.randomizer(1);
    spec.set_input(&mut player, "luck", 7).unwrap();
    spec.set_excluded(&mut player, "helm", true).unwrap();
    let rolls = |player: &mut fairdraw_spec::Player| {
        (0..9)
            .map(|_| format!("{:?}", Vec::from_iter(player.roll("boss").unwrap())))
            .collect::<String>()
    };
    let mut game = Spawner::new(spec.level(spec.tree()).unwrap(), 1);
    game.start();
    let events = |game: &mut Spawner<_>| {
        let mut events = String::new();
        game.advance(Duration::from_millis(4321), |event| {
            events += &format!("{:?}", event.parts())
        });
        events
    };
    let first_rolls = rolls(&mut player);
    let first_events = events(&mut game);
    let player_save = serde_json::to_string(&player.save()).unwrap();
    let game_save = serde_json::to_string(&game.save()).unwrap();

    let (mut player, changes) = spec.resume(&serde_json::from_str(pinned[1]).unwrap()).unwrap();
    game.restart();
    assert_eq!(changes, []);
    assert_eq!(game.load(&serde_json::from_str(pinned[4]).unwrap()), Ok(vec![]));
    [first_rolls, player_save, rolls(&mut player), first_events, game_save, events(&mut game)]
}

#[test]
fn drops_and_levels_go_on_from_saves_of_format_1() {
    let pinned: Vec<&str> = include_str!("../../../corpus/format-1.txt").lines().collect();
    let found = drop_and_level(&pinned);
    for line in [0, 2, 3, 5] {
        assert_eq!(found[line], pinned[line]);
    }
}

#[test]
fn drops_and_levels_are_saved_as_pinned() {
    let pinned: Vec<&str> = include_str!("../../../corpus/format-2.txt").lines().collect();
    assert_eq!(drop_and_level(&pinned)[..], pinned[..]);
}

#[test]
fn streams_inputs_and_exclusions_are_as_pinned() {
    let spec = Spec::parse(include_str!("../../../corpus/setup.toml")).unwrap();
    let seed = fairdraw::Seed::from(7).stream("players").numbered(42);
    let setting =
        fairdraw::Setting { inputs: [("luck".into(), 5)].into(), excluded: ["junk".into()].into() };

    let mut player = spec.player(&setting, seed).unwrap();
    let draws = Vec::from_iter(player.by_ref().take(25));
    let mut counters = Vec::new();
    for (table, values) in player.counters() {
        counters.extend(values.iter().map(|(name, value)| format!("{table}.{name}={value}")));
    }
    let mut game = Spawner::new(spec.level(player.rule()).unwrap(), seed);
    let mut spawned = Vec::new();
    game.start();
    game.advance(Duration::from_secs(1), |event| {
        if let fairdraw::spawner::Event::Spawn { item, .. } = event {
            spawned.push(player.items()[item].clone());
        }
    });
    let found = [draws, counters, spawned].map(|line| line.join(",") + "\n").concat();
    assert_eq!(found, include_str!("../../../corpus/setup.txt"));
}

use crate::assert_plausible;
use fairdraw::dice::Played;
use fairdraw::spawner::*;
use fairdraw::*;
use std::time::Duration;

type Game = Spawner<Bag<char>>;

fn start(items: &str, options: LevelOptions<char>, seed: u64) -> Game {
    let blank = items.contains('-').then_some('-');
    let level =
        Level::new(Bag::of(items.chars()).unwrap().into(), LevelOptions { blank, ..options });
    let mut game = Spawner::new(level.unwrap().into(), seed);
    game.start();
    game
}

fn options(slots: u64, lifetime: u64, draws: u64) -> LevelOptions<char> {
    LevelOptions { scores: vec![('a', 10)], ..LevelOptions::new([1, slots], 100, lifetime, draws) }
}

fn advance(game: &mut Game, millis: u64) -> Vec<Event> {
    let mut events = Vec::new();
    game.advance(Duration::from_millis(millis), |event| events.push(event));
    events
}

fn spawned(events: &[Event]) -> Vec<usize> {
    events
        .iter()
        .filter_map(|event| if let Event::Spawn { item, .. } = event { Some(*item) } else { None })
        .collect()
}

#[test]
fn a_level_ends_after_blanks() {
    let mut blanks = start("-", LevelOptions::new([1, 2], 100, 3, 5), 1);
    assert_eq!(advance(&mut blanks, 10_000), [Event::Over { tick: 5 }]);
    let mut games = (0..).map(|seed| advance(&mut start("a-----", options(2, 2, 6), seed), 10_000));
    let events = games.find(|events| matches!(events[0], Event::Spawn { tick: 1, .. })).unwrap();
    assert!(matches!(events[1..], [Event::Expire { tick: 3, .. }, Event::Over { tick: 6 }]));
}

#[test]
fn an_object_waits_for_a_slot_and_takes_the_first_that_frees() {
    let mut game = start("a", options(1, 50, 3), 1);
    assert_eq!(advance(&mut game, 1000).len(), 1);
    assert_eq!((game.is_waiting(), game.remaining(), game.hit(0, |_| ())), (true, 2, Some(10)));
    assert_eq!(advance(&mut game, 100), [Event::Spawn { tick: 11, slot: 0, item: 0 }]);
    let events = advance(&mut game, 5000);
    assert_eq!(
        events,
        [Event::Expire { tick: 61, slot: 0, item: 0 }, Event::Spawn { tick: 61, slot: 0, item: 0 }]
    );
}

#[test]
fn the_one_free_slot_in_ten_thousand_is_found() {
    let mut game = start("a", options(10_000, 1_000_000, 20_000), 1);
    advance(&mut game, 100 * 10_000);
    game.hit(7777, |_| ());
    assert!(matches!(advance(&mut game, 100)[..], [Event::Spawn { slot: 7777, .. }]));
}

#[test]
fn two_objects_can_expire_on_one_tick() {
    let level = || LevelOptions { lifetimes: vec![('b', 2)], ..options(5, 3, 2) };
    let events = (0..)
        .map(|seed| advance(&mut start("ab", level(), seed), 1000))
        .find(|e| spawned(e) == [0, 1])
        .unwrap();
    assert!(matches!(
        events[2..],
        [Event::Expire { tick: 4, .. }, Event::Expire { tick: 4, .. }, Event::Over { tick: 4 }]
    ));
}

#[test]
fn a_hit_scores_once_and_only_in_play() {
    let mut game = start("a", options(1, 5, 2), 1);
    assert_eq!((game.hit(0, |_| ()), game.hit(99, |_| ())), (None, None));
    advance(&mut game, 100);
    game.pause();
    assert_eq!((game.hit(0, |_| ()), advance(&mut game, 9000)), (None, vec![]));
    game.start();
    assert_eq!((game.hit(0, |_| ()), game.hit(0, |_| ())), (Some(10), None));
    advance(&mut game, 9000);
    assert_eq!((game.status(), game.hit(0, |_| ()), game.score()), (Status::Over, None, 10));
}

#[test]
fn one_long_frame_is_six_hundred_short_ones() {
    let [mut long, mut short] = [(); 2].map(|()| start("aab-", options(3, 5, 500), 1));
    let frames: Vec<Event> =
        (0..600).flat_map(|frame| advance(&mut short, [16, 17, 17][frame % 3])).collect();
    assert_eq!(advance(&mut long, 10_000), frames);
}

#[test]
fn slots_are_picked_uniformly_among_the_free() {
    let mut counts = [[0; 4]; 4];
    for seed in 0..60_000 {
        let [Event::Spawn { slot: a, .. }, Event::Spawn { slot: b, .. }] =
            advance(&mut start("a", options(4, 9, 9), seed), 200)[..]
        else {
            panic!("two ticks spawn twice")
        };
        counts[a][b] += 1;
    }
    for (cell, &hits) in counts.as_flattened().iter().enumerate() {
        assert_plausible(hits, 60_000, if cell % 5 == 0 { 0.0 } else { 1.0 / 12.0 });
    }
}

#[test]
fn random_play_keeps_every_rule_and_saves_change_nothing() {
    let mut dice = Played::new(Seed::from(1).generator());
    for seed in 0..300 {
        let slots = 1 + dice.below(5);
        let bagfuls = 1 + dice.below(4);
        let level = LevelOptions {
            lifetimes: vec![('b', 1 + dice.below(9))],
            ..options(slots, 1 + dice.below(9), 6 * bagfuls)
        };
        let [mut game, mut reloaded, mut idle] =
            [seed, seed, seed].map(|seed| start("aabc--", level.clone(), seed));
        let mut events = Vec::new();
        let mut board = vec![None; slots as usize];
        for _ in 0..5000 {
            let millis = dice.below(300);
            let slot = dice.index(7);
            let act = |game: &mut Game| {
                let mut events = advance(game, millis);
                game.hit(slot, |event| events.push(event));
                events
            };
            let now = act(&mut game);
            assert_eq!(act(&mut reloaded), now);
            let save = serde_json::to_string(&reloaded.save()).unwrap();
            reloaded = start("aabc--", level.clone(), 0);
            assert_eq!(reloaded.load(&serde_json::from_str(&save).unwrap()), Ok(vec![]));
            for &event in &now {
                match event {
                    Event::Spawn { slot, item, .. } => assert_eq!(board[slot].replace(item), None),
                    Event::Expire { slot, item, .. } | Event::Hit { slot, item, .. } => {
                        assert_eq!(board[slot].take(), Some(item))
                    }
                    Event::Over { .. } => assert!(board.iter().all(Option::is_none)),
                }
            }
            events.extend(now);
            if game.status() == Status::Over {
                break;
            }
        }
        assert_eq!((game.status(), spawned(&events).len() as u64), (Status::Over, 4 * bagfuls));
        assert_eq!(spawned(&events), spawned(&advance(&mut idle, 1_000_000)));
    }
}

#[test]
fn a_restart_reshuffles_the_same_whenever_it_is_made() {
    let rounds = |played: u64| {
        let mut game = start("abcdefghij", options(3, 2, 10), 1);
        let first = spawned(&advance(&mut game, played));
        game.restart();
        assert_eq!((game.status(), game.score(), game.occupied()), (Status::Ready, 0, 0));
        game.start();
        (first, spawned(&advance(&mut game, 100_000)))
    };
    let (first, second) = rounds(100_000);
    let (_, after_early_restart) = rounds(300);
    assert!(first != second && second == after_early_restart);
}

#[test]
fn nonsense_is_refused_at_load() {
    let place =
        |options| Level::new(Bag::of(['a']).unwrap().into(), options).unwrap_err().path.concat();
    assert_eq!(place(options(0, 1, 1)), "slots");
    assert_eq!(place(options(1, 0, 1)), "lifetime");
    assert_eq!(place(LevelOptions { tick_ms: 0, ..options(1, 1, 1) }), "tick_ms");
    assert_eq!(place(LevelOptions { scores: vec![('z', 1)], ..options(1, 1, 1) }), "scores");
}

#[test]
fn a_clone_of_a_game_plays_on_alike() {
    let table = Weighted::of(0..4).unwrap().into();
    let level = Level::new(table, LevelOptions::new([1, 5], 10, 3, 100)).unwrap();
    let mut game = Spawner::new(level.into(), 1);
    game.start();
    game.advance(core::time::Duration::from_millis(95), |_| ());
    let [ours, theirs] = [game.clone(), game].map(|mut game| {
        let mut events = Vec::new();
        game.advance(core::time::Duration::from_millis(300), |event| events.push(event));
        events
    });
    assert!(ours.len() >= 30 && ours == theirs);
}

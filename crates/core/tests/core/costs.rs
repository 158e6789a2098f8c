use crate::every_table;
use allocation_counter::measure;
use fairdraw::spawner::{Level, LevelOptions, Spawner};
use fairdraw::*;
use std::time::Duration;

#[test]
fn a_draw_never_allocates() {
    for table in every_table() {
        let tree = Tree::new(
            Bag::of(["x".into(), "inner".into()]).unwrap(),
            [("inner".to_string(), table.clone())],
        );
        let mut alone = Randomizer::new(table, 1);
        let mut nested = Randomizer::new(tree.unwrap(), 1);
        let allocated = measure(|| {
            for _ in 0..5000 {
                alone.draw();
                nested.draw();
            }
            alone.fill_indices(&mut [0; 5000]);
            nested.fill_indices(&mut [0; 5000]);
        });
        assert_eq!(allocated.count_total, 0);
    }
}

#[test]
fn a_drop_never_allocates() {
    let gear = Roll { times: 3.into(), ..Roll::of("gear") };
    let gold = Roll { quantity: Count::dice(2, 6).unwrap(), ..Roll::of("gold") };
    let hand = Roll { times: 2.into(), hand: true, ..Roll::of("gear") };
    let offer = Roll { times: 2.into(), unique: true, ..Roll::of("cards") };
    let boss = DropRule::new("boss", [gear, gold, hand, offer]);
    let tree = Tree::builder()
        .table("gear", Bag::of(["a", "b"]).unwrap())
        .drop(boss)
        .table("cards", Weighted::of(["x", "y"]).unwrap());
    let mut loot = Randomizer::new(tree.build().unwrap(), 1);
    assert_eq!(measure(|| assert_eq!(loot.roll("boss").unwrap().count(), 8)).count_total, 0);
}

#[test]
fn a_bag_of_a_billion_takes_kilobytes() {
    let allocated = measure(|| {
        let mut bag = Randomizer::new(Bag::new([("common", 999_999_999), ("rare", 1)]).unwrap(), 1);
        assert_eq!((bag.odds()[1], *bag.draw()), (1e-9, "common"));
    });
    assert!(allocated.bytes_total < 4096, "{allocated:?}");
}

#[test]
fn ten_thousand_bags_take_a_megabyte_or_two() {
    for copies in [1, 2, 7, 15] {
        let first = Randomizer::new(Bag::new((0..7).map(|item| (item, copies))).unwrap(), 0);
        let allocated = measure(|| drop((0..10_000).map(|n| first.sibling(n)).collect::<Vec<_>>()));
        assert!(allocated.bytes_max < 2_400_000, "{allocated:?}");
    }
}

#[test]
fn a_tick_never_allocates() {
    let options =
        LevelOptions { lifetimes: vec![(1, 2)], ..LevelOptions::new([1, 4], 10, 9, 5000) };
    let mut game =
        Spawner::new(Level::new(Bag::of(0..5).unwrap().into(), options).unwrap().into(), 1);
    game.start();
    let allocated = measure(|| {
        for slot in 0..5000 {
            game.advance(Duration::from_millis(17), |_| ());
            game.hit(slot % 7, |_| ());
        }
    });
    assert_eq!((allocated.count_total, game.remaining()), (0, 0));
}

//! A monster's drop beside the same one written by hand, the slower kinds, and questions about loot.

use crate::{best_of, spec};
use fairdraw::{Bag, BagOptions, Generator, Randomizer, Ratio, Recency, RecencyEntry, Seed, Step};
use fairdraw_analysis::{Budget, Model};
use rand::distr::Bernoulli;
use rand::distr::weighted::WeightedIndex;
use rand::prelude::*;
use std::hint::black_box;

const DROPS: usize = 100_000;

type Loot = Vec<(usize, u64)>;

/// wolf.toml as a game would write it, with its tables and chances prepared beforehand.
struct Wolf {
    rng: Generator,
    level: u64,
    hide: Bernoulli,
    fang: Bernoulli,
    gear: WeightedIndex<u32>,
    set: WeightedIndex<u32>,
}

impl Wolf {
    fn new(level: u64, luck: f64) -> Self {
        Self {
            rng: Seed::from(1).generator(),
            level,
            hide: Bernoulli::new(0.4).unwrap(),
            fang: Bernoulli::new(0.05 * (1.0 + luck / 100.0)).unwrap(),
            gear: WeightedIndex::new([90, 7, 3]).unwrap(),
            set: WeightedIndex::new([3, 2, 1]).unwrap(),
        }
    }

    fn roll(&mut self, loot: &mut Loot) {
        let rng = &mut self.rng;
        if self.fang.sample(rng) {
            loot.push((5, rng.random_range(1..=2)));
        }
        for _ in 0..rng.random_range(0..=2) {
            match self.gear.sample(rng) {
                0 => {}
                1 => loot.push((1, 1)),
                _ => loot.push((2 + self.set.sample(rng), 1)),
            }
        }
        loot.push((6, rng.random_range(1..=6) + rng.random_range(1..=6) + self.level));
        if self.hide.sample(rng) {
            loot.push((7, 1));
        }
    }
}

/// Nanoseconds a drop, into a buffer that is used again, by a call that is not inlined.
fn per_drop(mut roll: impl FnMut(&mut Loot)) -> f64 {
    let roll: &mut dyn FnMut(&mut Loot) = black_box(&mut roll);
    let mut loot = Loot::with_capacity(16);
    let seconds = best_of(40, || {
        for _ in 0..DROPS {
            loot.clear();
            roll(&mut loot);
            black_box(&loot);
        }
    });
    seconds * 1e9 / DROPS as f64
}

fn wolf() {
    let mut player = spec("wolf.toml").randomizer(1);
    let ours = |loot: &mut Loot| assert!(player.roll_into("wolf", loot));
    let mut wolf = Wolf::new(black_box(3), black_box(20.0));
    let [ours, theirs] = [per_drop(ours), per_drop(|loot| wolf.roll(loot))];
    println!("| Roll wolf.toml into a buffer | {ours:.1} ns |");
    println!("| The same drop, written by hand on rand | {theirs:.1} ns |");
}

fn draw(name: &str, rule: impl Step) {
    let mut player = Randomizer::new(rule, 1);
    let seconds = best_of(9, || (0..DROPS).for_each(|_| _ = black_box(player.draw_index())));
    println!(
        "| A draw from {name}, with 50 items and 300 copies | {:.0} ns |",
        seconds * 1e9 / DROPS as f64
    );
}

fn kinds() {
    let counts = || (0..50u64).map(|item| (item, [2, 4, 6, 7, 11][item as usize % 5]));
    let entry = |weight| RecencyEntry {
        cooldown: 10,
        grow: Ratio::new(1, 2),
        cap: 30,
        ..RecencyEntry::new(weight)
    };
    draw(
        "`recency`",
        Recency::new(counts().map(|(item, count)| (item, entry(count))), None).unwrap(),
    );
    for (name, gap) in [("an `even` bag", 0), ("an `even` bag with a gap of 5", 5)] {
        draw(
            name,
            Bag::with(counts(), BagOptions { even: true, gap, ..BagOptions::default() }).unwrap(),
        );
    }
}

fn answers() {
    let mut times = Vec::new();
    for line in include_str!("../../../corpus/loot.tsv").lines().skip(1) {
        let [file, drop, question, _] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let drop = Some(drop).filter(|drop| !drop.is_empty());
        let seconds = best_of(3, || {
            let model = Model::of_player(file, &spec(file).randomizer(0), drop, &Budget::default());
            assert!(model.unwrap().ask(question).unwrap().is_exact());
        });
        times.push(seconds * 1e3);
    }
    times.sort_by(f64::total_cmp);
    let [median, slowest] = [times[times.len() / 2], times[times.len() - 1]];
    println!(
        "| Load a spec and answer a row of corpus/loot.tsv: the median, the slowest | {median:.2}, {slowest:.1} ms |"
    );
}

pub fn run() {
    println!("\n| Work | Time |\n|---|--:|");
    wolf();
    kinds();
    answers();
}

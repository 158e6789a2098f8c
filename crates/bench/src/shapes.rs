//! Simulated logs of the shapes that are not one draw a row, as text that a player might keep.

use crate::spec;
use fairdraw::dice::Played;
use fairdraw::{Dice, Seed};
use fairdraw_spec::{Player, Spec};
use std::collections::BTreeMap;
use std::fmt::Write;

const BEGINNER: &str = "kind = 'rules'
counters = { n = 0 }
outcomes = [
  { item = 'rare', chance = 'if(n < 50, 50%, 5%)', set = { n = 'min(n + 1, 50)' } },
  { item = 'common', chance = 'rest', set = { n = 'min(n + 1, 50)' } },
]";
const LUCKY_PITY: &str = "kind = 'pity'
otherwise = 'junk'
inputs.luck = { default = 0, min = 0, max = 4 }
tiers = [{ item = 'gem', chance = '(4 + 3 * luck)%', certain = 20 }]";
const FIVE_PERCENT: &str = "kind = 'weighted'\nitems = { rare = '5%', common = 'rest' }";

/// Writes one run's rows, each of which opens with `run`.
type Writer = fn(player: &mut Player, length: usize, run: usize, out: &mut String);

pub struct Shape {
    pub name: &'static str,
    pub spec: Spec,
    header: &'static str,
    writer: Writer,
    /// The least and the most draws before a run begins.
    skipped: [usize; 2],
}

impl Shape {
    fn new(name: &'static str, spec: Spec, header: &'static str, writer: Writer) -> Self {
        Self { name, spec, header, writer, skipped: [1000, 2259] }
    }

    pub fn text(&self, runs: usize, length: usize, seed: Seed) -> String {
        let mut text = format!("player,{}\n", self.header);
        for run in 0..runs {
            let seed = seed.numbered(run as u64);
            let mut player = self.spec.randomizer(seed);
            let [least, most] = self.skipped;
            let skipped =
                least + Played::new(seed.stream("start").generator()).index(most - least + 1);
            (0..skipped).for_each(|_| _ = unit(&mut player));
            (self.writer)(&mut player, length, run, &mut text);
        }
        text
    }
}

/// One draw, or one of the spec's first drop.
fn unit(player: &mut Player) -> Vec<(usize, u64)> {
    let rule = player.rule().clone();
    match rule.drops().first() {
        Some(drop) => player.roll_indices(&drop.name).unwrap().collect(),
        None => vec![(player.draw_index(), 1)],
    }
}

fn draws(player: &mut Player, length: usize, run: usize, out: &mut String) {
    (0..length).for_each(|_| _ = writeln!(out, "p{run},{}", player.draw()));
}

fn tally(player: &mut Player, length: usize, run: usize, out: &mut String) {
    let mut amounts = BTreeMap::from_iter((0..player.items().len()).map(|item| (item, 0)));
    for (item, amount) in (0..length).flat_map(|_| unit(player)) {
        *amounts.entry(item).or_default() += amount;
    }
    for (item, amount) in amounts {
        _ = writeln!(out, "p{run},{},{amount},{length}", player.items()[item]);
    }
}

fn drops(player: &mut Player, length: usize, run: usize, out: &mut String) {
    for _ in 0..length {
        let things = unit(player)
            .into_iter()
            .map(|(item, amount)| format!("{} x{amount}", player.items()[item]));
        _ = writeln!(out, "p{run},\"{}\"", Vec::from_iter(things).join(", "));
    }
}

/// The run ends on a success, as such logs do.
fn successes(player: &mut Player, length: usize, run: usize, out: &mut String) {
    for count in 1.. {
        let is_prize = ["rare", "gem"].contains(&player.draw().as_str());
        if is_prize {
            _ = writeln!(out, "p{run},{count}");
        }
        if is_prize && count >= length {
            break;
        }
    }
}

fn draws_with_luck(player: &mut Player, length: usize, run: usize, out: &mut String) {
    for luck in (0..length as i64).map(|draw| draw / 7 % 5) {
        player.set_input("luck", luck).unwrap();
        _ = writeln!(out, "p{run},{luck},{}", player.draw());
    }
}

fn parsed(text: &str) -> Spec {
    Spec::parse(text).unwrap()
}

pub fn honest() -> Vec<Shape> {
    let tallied = |name, spec| Shape::new(name, spec, "item,count,tries", tally);
    vec![
        tallied("a tally (two-dice.toml)", spec("two-dice.toml")),
        tallied("a tally, with pity (banner-reset.toml)", spec("banner-reset.toml")),
        tallied("a tally of drops (wolf.toml)", spec("wolf.toml")),
        Shape::new("kill counts, at 5%", parsed(FIVE_PERCENT), "kc", successes),
        Shape::new("kill counts, with pity", parsed(LUCKY_PITY), "kc", successes),
        Shape::new("whole drops (wolf.toml)", spec("wolf.toml"), "loot", drops),
        Shape::new("whole drops, with memory (boss.toml)", spec("boss.toml"), "loot", drops),
        Shape::new("a column of luck, with pity", parsed(LUCKY_PITY), "luck,item", draws_with_luck),
        Shape {
            skipped: [0, 60],
            ..Shape::new("runs begun in a start-up", parsed(BEGINNER), "item", draws)
        },
    ]
}

/// Each with the number of its runs and their length.
pub fn rigged() -> Vec<(Shape, usize, usize)> {
    fn first_wins(player: &mut Player, length: usize, run: usize, out: &mut String) {
        _ = writeln!(out, "p{run},rare");
        draws(player, length - 1, run, out);
    }
    fn one_starved(player: &mut Player, length: usize, run: usize, out: &mut String) {
        match run {
            0 => *out += &"p0,common\n".repeat(length),
            _ => draws(player, length, run, out),
        }
    }
    fn luck_ignored(player: &mut Player, length: usize, run: usize, out: &mut String) {
        player.set_input("luck", 2).unwrap();
        (0..length).for_each(|draw| _ = writeln!(out, "p{run},{},{}", draw / 7 % 5, player.draw()));
    }
    vec![
        (
            Shape::new(
                "10 runs of 100 at 5%, whose first draws all win",
                parsed(FIVE_PERCENT),
                "item",
                first_wins,
            ),
            10,
            100,
        ),
        (
            Shape::new(
                "10 runs of 300 at 5%, one of them with no win",
                parsed(FIVE_PERCENT),
                "item",
                one_starved,
            ),
            10,
            300,
        ),
        (
            Shape::new(
                "3000 draws in which luck does nothing",
                parsed(LUCKY_PITY),
                "luck,item",
                luck_ignored,
            ),
            1,
            3000,
        ),
    ]
}

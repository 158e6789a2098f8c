//! Random drops against a second, naive reading of the manual, run down every branch.

use crate::properties::assert_distribution;
use crate::random_specs::{Random, random};
use crate::*;
use fairdraw::Dice;
use fairdraw::dice::Explorer;
use rayon::prelude::*;
use std::collections::BTreeMap;

const BLANK: &str = "none";
const VALUES: [(&str, u64); 3] = [("a", 1), ("b", 3), ("gem", 4)];
const DECK: [&str; 3] = ["a", "b", "b"];

type Range = (u64, u64);
type Measure = fn(&[Thing]) -> u64;

/// An entry of a weighted table.
struct Entry {
    weight: u64,
    item: &'static str,
    quantity: Range,
}

struct Roll {
    item: &'static str,
    /// In quarters.
    chance: u64,
    times: Range,
    quantity: Range,
    unique: bool,
    hand: bool,
    /// Of what, and from what.
    guarantee: Option<[&'static str; 2]>,
}

/// Weighted tables `pool` and `rare`, a bag `deck`, a drop `chest` among the tables, and the drop itself.
struct Design {
    weighted: BTreeMap<&'static str, Vec<Entry>>,
    chest: Vec<Roll>,
    rolls: Vec<Roll>,
}

/// Something that was given, and the tables that it came through.
#[derive(Clone)]
struct Thing {
    names: Vec<&'static str>,
    quantity: u64,
}

fn one_of<T: Copy>(dice: &mut Random, options: &[T]) -> T {
    options[dice.index(options.len())]
}

fn random_roll(dice: &mut Random, item: &'static str) -> Roll {
    Roll {
        item,
        chance: one_of(dice, &[4, 4, 4, 1]),
        times: one_of(dice, &[(1, 1), (2, 2), (2, 2), (0, 2), (3, 3)]),
        quantity: one_of(dice, &[(1, 1), (1, 1), (1, 1), (2, 2), (0, 1)]),
        unique: matches!(item, "pool" | "rare") && dice.chance(1, 2),
        hand: item == "deck" && dice.chance(2, 3),
        guarantee: one_of(
            dice,
            &[None, None, Some(["a", "a"]), Some(["rare", "rare"]), Some(["gem", "rare"])],
        ),
    }
}

fn random_design(dice: &mut Random) -> Design {
    let mut entries = |items: &[&'static str]| {
        let entry = |&item: &&'static str| Entry {
            item,
            weight: one_of(dice, &[0, 1, 1, 3]),
            quantity: one_of(dice, &[(1, 1), (1, 1), (1, 1), (1, 1), (1, 2), (5, 5)]),
        };
        items.iter().map(entry).collect()
    };
    let pool = entries(&["a", "b", "rare", BLANK]);
    let weighted = [("pool", pool), ("rare", entries(&["gem", "a"]))].into();
    let inner = one_of(dice, &["pool", "deck", "b"]);
    let chest = vec![random_roll(dice, inner)];
    let first = one_of(dice, &["pool", "pool", "deck", "chest", "rare"]);
    let mut rolls = vec![random_roll(dice, first)];
    if dice.chance(1, 2) {
        let second = one_of(dice, &["deck", "b", "rare"]);
        rolls.push(Roll { times: (1, 1), ..random_roll(dice, second) });
    }
    Design { weighted, chest, rolls }
}

fn count((least, most): Range) -> String {
    if least == most { least.to_string() } else { format!("[{least}, {most}]") }
}

fn rolls_text(rolls: &[Roll]) -> String {
    let line = |(number, roll): (usize, &Roll)| {
        let Roll { item, chance, unique, hand, .. } = roll;
        let guarantee = roll
            .guarantee
            .map(|[of, from]| format!(", guarantee = {{ of = '{of}', from = '{from}' }}"));
        format!(
            "rolls.r{number} = {{ item = '{item}', chance = '{chance}/4', times = {}, quantity = {}, \
             unique = {unique}, hand = {hand}{} }}\n",
            count(roll.times),
            count(roll.quantity),
            guarantee.unwrap_or_default()
        )
    };
    rolls.iter().enumerate().map(line).collect()
}

impl Design {
    fn text(&self) -> String {
        let mut text = format!("blank = '{BLANK}'\n");
        for (name, value) in VALUES {
            text += &format!("catalog.{name}.value = {value}\n");
        }
        // A second drop keeps every table in use.
        text += "drops.other.rolls = { pool = 1, deck = 1, chest = 1 }\n";
        text += &format!("[drops.loot]\n{}", rolls_text(&self.rolls));
        text += &format!("[tables.chest]\nkind = 'drop'\n{}", rolls_text(&self.chest));
        text += &format!("[tables.deck]\nkind = 'bag'\nitems = {DECK:?}\n");
        for (name, entries) in &self.weighted {
            text += &format!("[tables.{name}]\nkind = 'weighted'\n");
            for Entry { weight, item, quantity } in entries {
                text += &format!(
                    "items.{item} = {{ weight = {weight}, quantity = {} }}\n",
                    count(*quantity)
                );
            }
        }
        text
    }

    fn is_open(&self, name: &str, taken: &[&str]) -> bool {
        match self.weighted.get(name) {
            Some(entries) => {
                entries.iter().any(|entry| entry.weight > 0 && self.is_open(entry.item, taken))
            }
            None => !taken.contains(&name),
        }
    }
}

/// One game, played naively.
struct Naive<'a, D> {
    design: &'a Design,
    deck: Vec<&'static str>,
    dice: &'a mut D,
}

impl<D: Dice> Naive<'_, D> {
    fn pick(&mut self, (least, most): Range) -> u64 {
        least + self.dice.below(most - least + 1)
    }

    fn drop(&mut self, rolls: &[Roll]) -> Vec<Thing> {
        let mut things: Vec<Thing> = rolls.iter().flat_map(|roll| self.roll(roll)).collect();
        things.retain(|thing| thing.quantity > 0 && thing.names[0] != BLANK);
        things
    }

    fn roll(&mut self, roll: &Roll) -> Vec<Thing> {
        let mut things: Vec<Thing> = Vec::new();
        let mut hand = Vec::new();
        let times = if self.dice.chance(roll.chance, 4) { self.pick(roll.times) } else { 0 };
        for time in 1..=times {
            let came = things.iter().map(|thing| thing.names[0]);
            let taken = Vec::from_iter(came.filter(|&item| roll.unique && item != BLANK));
            let is_last = time == times || !self.design.is_open(roll.item, &taken);
            let is_met =
                |of| things.iter().any(|thing| thing.quantity > 0 && thing.names.contains(&of));
            let from = match roll.guarantee {
                Some([of, from]) if is_last && !is_met(of) => from,
                _ => roll.item,
            };
            if self.design.is_open(from, &taken) {
                let quantity = self.pick(roll.quantity);
                let given = self.draw(from, &taken);
                hand.extend(given.iter().map(|thing| thing.names[0]).filter(|_| roll.hand));
                things.extend(
                    given
                        .into_iter()
                        .map(|thing| Thing { quantity: thing.quantity * quantity, ..thing }),
                );
            }
            if is_last {
                break;
            }
            self.refill(&hand);
        }
        self.refill(&[]);
        things
    }

    fn refill(&mut self, hand: &[&str]) {
        if self.deck.is_empty() {
            self.deck = DECK.into();
            for card in hand {
                let place = self.deck.iter().position(|other| other == card).unwrap();
                self.deck.remove(place);
            }
        }
    }

    fn draw(&mut self, name: &'static str, taken: &[&str]) -> Vec<Thing> {
        let design = self.design;
        let mut things = match (name, design.weighted.get(name)) {
            ("chest", _) => self.drop(&design.chest),
            ("deck", _) => {
                let card = self.deck.remove(self.dice.index(self.deck.len()));
                self.draw(card, taken)
            }
            (_, Some(entries)) => {
                let weights = entries
                    .iter()
                    .map(|entry| entry.weight * u64::from(design.is_open(entry.item, taken)));
                let entry = &entries[self.dice.pick(weights.clone().sum(), weights)];
                let quantity = self.pick(entry.quantity);
                let given = self.draw(entry.item, taken).into_iter();
                given.map(|thing| Thing { quantity: thing.quantity * quantity, ..thing }).collect()
            }
            _ => vec![Thing { names: Vec::new(), quantity: 1 }],
        };
        for thing in &mut things {
            thing.names.push(name);
        }
        things
    }
}

fn amount(things: &[Thing], name: &str) -> u64 {
    things.iter().filter(|thing| thing.names.contains(&name)).map(|thing| thing.quantity).sum()
}

fn worth(things: &[Thing]) -> u64 {
    VALUES.iter().map(|(name, value)| value * amount(things, name)).sum()
}

/// Questions about the first drop or two, each with how to read it off them.
const MEASURES: [(&str, Measure); 6] = [
    ("count(a, N)", |things| amount(things, "a")),
    ("count(rare, N)", |things| amount(things, "rare")),
    ("count(a & b, N)", |things| u64::from(amount(things, "a") > 0 && amount(things, "b") > 0)),
    ("count(gem|(pool & b), N)", |things| {
        amount(things, "gem") + u64::from(amount(things, "pool") > 0 && amount(things, "b") > 0)
    }),
    ("count(none, N)", |things| things.is_empty().into()),
    ("worth(N)", worth),
];

/// Every way that the first `drops` can go, unless there are too many.
fn every_game(design: &Design, drops: usize) -> Option<Vec<(Vec<Vec<Thing>>, f64)>> {
    let mut dice = Explorer::default();
    let mut games = Vec::new();
    while dice.next_branch() {
        let mut game = Naive { design, deck: DECK.into(), dice: &mut dice };
        games.push(((0..drops).map(|_| game.drop(&design.rolls)).collect(), dice.branch_chance()));
        if games.len() > 30_000 {
            return None;
        }
    }
    Some(games)
}

/// Returns whether the design could be listed.
fn compare(seed: u64) -> bool {
    let design = random_design(&mut random(seed));
    let Ok(spec) = Spec::parse(&design.text()) else { return false };
    let Some((drops, games)) =
        [2, 1].into_iter().find_map(|drops| Some((drops, every_game(&design, drops)?)))
    else {
        return false;
    };
    let model =
        Model::of_player("", &spec.randomizer(0), Some("loot"), &Budget::default()).unwrap();
    let total =
        |game: &[Vec<Thing>], of: Measure| game.iter().map(|things| of(things)).sum::<u64>();
    for (question, of) in MEASURES {
        let values =
            Vec::from_iter(games.iter().map(|(game, chance)| (total(game, of) as f64, *chance)));
        assert_distribution(&model, &question.replace('N', &drops.to_string()), &values);
    }

    let chance = |holds: &dyn Fn(&[Vec<Thing>]) -> bool| -> f64 {
        games.iter().filter(|(game, _)| holds(game)).map(|(_, chance)| chance).sum()
    };
    let has = |game: &[Vec<Thing>], times: u64, name: &str| amount(&game.concat(), name) >= times;
    let waits = [
        ("wait(a, 3)", chance(&|game| has(game, 3, "a"))),
        ("collect(2 * b|rare)", chance(&|game| has(game, 2, "b") && has(game, 1, "rare"))),
        (
            "wait(a, 2) then wait(b)",
            chance(&|game| has(&game[..1], 2, "a") && has(&game[1..], 1, "b")),
        ),
    ];
    for (wait, expected) in waits {
        assert_answer(&model, &format!("P({wait} <= {drops})"), expected);
    }

    const GAMES: usize = 3000;
    let mut seen = BTreeMap::<u64, usize>::new();
    for mut player in (0..GAMES as u64).map(|seed| spec.randomizer(seed)) {
        let mut game = Vec::new();
        for _ in 0..drops {
            let value = |item: &str| VALUES.iter().find(|(name, _)| *name == item).unwrap().1;
            game.extend(
                player.roll("loot").unwrap().map(|(item, quantity)| value(item) * quantity),
            );
        }
        *seen.entry(game.iter().sum()).or_default() += 1;
    }
    for (value, times) in seen {
        let expected = chance(&|game| total(game, worth) == value);
        assert!(expected > 0.0, "a real game was worth {value}");
        assert_plausible(times, GAMES, expected);
    }
    true
}

#[test]
fn exact_answers_and_real_drops_match_every_outcome_listed() {
    let is_compared = |seed| {
        let failed = |_| panic!("seed {seed}:\n{}", random_design(&mut random(seed)).text());
        std::panic::catch_unwind(|| compare(seed)).unwrap_or_else(failed)
    };
    let compared = (0..600).into_par_iter().filter(|&seed| is_compared(seed)).count();
    assert!(compared > 300, "only {compared} were compared");
}

#[test]
fn a_drop_with_no_memory_gives_in_one_pass_what_its_chain_does() {
    let plain = |roll: Roll| {
        let item = if roll.item == "deck" { "rare" } else { roll.item };
        Roll { item, unique: false, hand: false, guarantee: None, ..roll }
    };
    let is_compared = |seed: u64| {
        let Design { weighted, chest, rolls } = random_design(&mut random(seed));
        let [chest, rolls] = [chest, rolls].map(|rolls| rolls.into_iter().map(plain).collect());
        let text = Design { weighted, chest, rolls }.text();
        let Ok(spec) = Spec::parse(&text) else { return false };
        let quick =
            Model::of_player("", &spec.randomizer(0), Some("loot"), &Budget::default()).unwrap();
        let slow =
            quick.with_budget(&Budget::default().without(fairdraw_analysis::Shortcut::Yields));
        let forms = [
            "rate(X)",
            "mean(amount(X))",
            "min(amount(X))",
            "max(amount(X))",
            "sd(wait(X))",
            "mean(worth())",
        ];
        for name in spec.names().all() {
            for question in forms.map(|form| form.replace('X', name)) {
                assert!(
                    is_close(exact(&quick, &question), exact(&slow, &question), 1e-9),
                    "{question} of {text}"
                );
            }
        }
        let odds =
            fairdraw_analysis::odds(&spec, &spec.randomizer(0), Some("loot"), &Budget::default());
        for row in odds.unwrap().items {
            let Some(quantity) = row.quantity else { continue };
            let amounts = slow.ask_all(&[format!("amount({})", row.item)]).unwrap();
            let mut amounts = amounts[0]
                .chances
                .iter()
                .flat_map(|all| &all.distribution)
                .map(|outcome| outcome.0);
            assert_eq!(
                quantity.least,
                amounts.find(|&amount| amount > 0.0),
                "{} of {text}",
                row.item
            );
        }
        true
    };
    assert!((0..400).into_par_iter().filter(|&seed| is_compared(seed)).count() > 200);
}

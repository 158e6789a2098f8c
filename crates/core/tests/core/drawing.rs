//! Faults that people have hit in other tools.

use crate::{assert_plausible, every_table};
use fairdraw::rand_core::{Infallible, TryRng};
use fairdraw::*;
use std::collections::HashSet;

fn spaced(items: &str, gap: usize) -> Result<Bag<char>, Error> {
    Bag::with(items.chars().map(|item| (item, 1)), BagOptions { gap, ..Default::default() })
}

#[test]
fn a_gap_holds_across_refills_and_keeps_the_counts() {
    let draws: Vec<char> = Randomizer::new(spaced("AABBCC", 1).unwrap(), 1).take(6000).collect();
    assert!(draws.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(
        draws.chunks(6).all(|bag| "ABC".chars().all(|item| bag
            .iter()
            .filter(|&&d| d == item)
            .count()
            == 2))
    );
}

#[test]
fn a_tight_gap_gives_all_ten_orders() {
    let bag = Randomizer::new(spaced("AAABBC", 1).unwrap(), 0);
    let orders: HashSet<String> =
        (0..2000).map(|seed| bag.sibling(seed).take(6).collect()).collect();
    assert_eq!(orders.len(), 10);
}

#[test]
fn what_cannot_work_is_refused_with_what_would() {
    let error = spaced("AAAB", 1).unwrap_err().to_string();
    assert!(error.contains("'A' is 3 of the 4") && error.contains("use gap = 0"), "{error}");
    let error = History::new([(1, 1), (2, 1), (3, 1)], HistoryOptions::window(3)).unwrap_err();
    assert_eq!(error.message, "window = 3 rules out all 3 items; use window = 2 or set rolls");
}

#[test]
fn bad_weights_name_the_entry() {
    let error =
        |weights: &[i32]| Weighted::new("abcd".chars().zip(weights.to_vec())).unwrap_err().message;
    assert!(error(&[1, 2, 3, -6]).contains("'d' has a negative amount"));
    assert!(error(&[0, 0]).contains("every amount is 0"));
    assert!(error(&[]).contains("no items"));
}

struct Stuck(u64);

impl TryRng for Stuck {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0 as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.0)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(self.0 as u8);
        Ok(())
    }
}

#[test]
fn a_weight_of_zero_never_comes_on_extreme_words() {
    for word in [0, u64::MAX] {
        let table = Weighted::new([('a', 0), ('b', 1), ('c', 0)]).unwrap();
        assert_eq!(
            Randomizer::with_generator(table.into(), Stuck(word)).take(9).collect::<String>(),
            "b".repeat(9)
        );
    }
}

#[test]
fn a_total_past_a_word_does_not_wrap() {
    let game = Randomizer::new(Weighted::new([('a', 2), ('b', u64::MAX)]).unwrap(), 1);
    assert_eq!(game.odds(), [2f64.powi(-63), 1.0]);
    assert!(game.take(100_000).all(|draw| draw == 'b'));
}

#[test]
fn scaling_the_weights_changes_nothing() {
    let game =
        |scale: u32| Randomizer::new(Weighted::new([('a', 2 * scale), ('b', scale)]).unwrap(), 1);
    assert_eq!(game(10).odds()[1], 1.0 / 3.0);
    assert!(game(1).take(1000).eq(game(10).take(1000)));
    assert_plausible(game(1).take(300_000).filter(|&draw| draw == 'b').count(), 300_000, 1.0 / 3.0);
}

#[test]
fn a_reset_gives_a_full_bag() {
    let mut bag = Randomizer::new(Bag::of(0..7).unwrap(), 1);
    bag.nth(4);
    bag.reset();
    assert_eq!(bag.take(7).collect::<HashSet<_>>().len(), 7);
}

#[test]
fn single_draws_bulk_and_peeks_give_one_sequence() {
    for table in every_table() {
        let trees = Randomizer::new(Tree::from(table.clone()), 9);
        let mut game = Randomizer::new(table, 9);
        let expected: Vec<String> = game.clone().take(900).collect();
        assert!(trees.take(900).eq(expected.clone()));
        let mut other_stream = game.sibling(Seed::from(9).stream("other"));
        let mut drawn = Vec::new();
        for size in 0..40 {
            for _ in 0..25 {
                assert_eq!(game.peek(3), Vec::from_iter(&expected[drawn.len()..][..3]))
            }
            other_stream.draw();
            let mut buffer = vec![String::new(); size];
            game.fill(&mut buffer);
            drawn.extend(buffer);
            drawn.push(game.draw().clone());
        }
        assert_eq!(drawn, expected[..drawn.len()]);
    }
}

#[test]
fn streams_and_neighbouring_seeds_are_independent() {
    const SEEDS: u64 = 100_000;
    let die = Randomizer::new(Weighted::of(0..6).unwrap(), 0);
    let pairs: [fn(u64) -> [Seed; 2]; 3] = [
        |seed| ["loot", "map"].map(|name| Seed::from(seed).stream(name)),
        |seed| [2 * seed, 2 * seed + 1].map(Seed::from),
        |seed| [0, 1].map(|number| Seed::from(seed).numbered(number)),
    ];
    for pair in pairs {
        let mut counts = [[0; 6]; 6];
        for [a, b] in (0..SEEDS).map(pair) {
            counts[die.sibling(a).draw_index()][die.sibling(b).draw_index()] += 1;
        }
        counts
            .as_flattened()
            .iter()
            .for_each(|&hits| assert_plausible(hits, SEEDS as usize, 1.0 / 36.0));
    }
}

#[test]
fn repeats_in_a_list_add_up() {
    let game = Randomizer::new(Bag::of("BAB".chars()).unwrap(), 1);
    assert_eq!((game.items(), game.odds()), (&['B', 'A'][..], vec![2.0 / 3.0, 1.0 / 3.0]));
}

#[test]
fn an_early_hit_restarts_the_pity_count() {
    let prize = Tier { certain: Some(90), ..Tier::new("prize", Ratio::new(1, 1000)) };
    let banner = Randomizer::new(Pity::new([prize], "junk").unwrap(), 0);
    let hits = |seed: u64| {
        banner.sibling(seed).zip(1..).filter(|(draw, _)| *draw == "prize").map(|(_, n)| n)
    };
    let seconds: Vec<u32> = (0..30_000)
        .filter(|&seed| hits(seed).next() == Some(20))
        .flat_map(|s| hits(s).nth(1))
        .collect();
    assert_eq!(seconds.iter().max(), Some(&110));
}

#[test]
fn a_prd_has_its_true_rate_at_any_size() {
    for (top, bottom) in
        [(9, 10), (2, 3), (1, 4), (1, 100), (1, 390), (1, 400), (1, 10_000), (1, 100_000)]
    {
        let step = Randomizer::new(Prd::new(Ratio::new(top, bottom), 0, 1).unwrap(), 0).odds()[0];
        let surviving = (1..).scan(1.0, |alive, n| {
            Some(std::mem::replace(alive, *alive * (1.0 - step * f64::from(n))))
        });
        let mean_wait: f64 =
            surviving.take_while(|&alive| alive > 1e-25).collect::<Vec<_>>().iter().rev().sum();
        assert!((mean_wait * top as f64 / bottom as f64 - 1.0).abs() < 1e-12, "{top}/{bottom}");
    }
}

#[test]
fn weights_of_any_type_give_the_same_draws() {
    let draws = |rule: Result<Weighted<char>, Error>| -> String {
        Randomizer::new(rule.unwrap(), 1).take(200).collect()
    };
    let expected = draws(Weighted::new([('a', 1), ('b', 7)]));
    assert_eq!(draws(Weighted::new([('a', 1u8), ('b', 7)])), expected);
    assert_eq!(draws(Weighted::new([('a', 3usize), ('b', 21)])), expected);
    assert_eq!(draws(Weighted::new([('a', 0.1), ('b', 0.7)])), expected);
    assert_eq!(draws(Weighted::new([('a', 0.1f32), ('b', 0.7)])), expected);

    let refusal = Weighted::new([('a', 1.0), ('b', f64::NAN)]).unwrap_err();
    assert_eq!(refusal.to_string(), "items.1: NaN is not a finite number");
    let refusal = Markov::new(['a'], [Row::new(['a'], [('a', f64::INFINITY)])]).unwrap_err();
    assert_eq!(refusal.to_string(), "rows.0.items.0: inf is not a finite number");
}

//! Each primitive's played form against its explored form.

use crate::{assert_plausible, every_table};
use fairdraw::dice::Explorer;
use fairdraw::*;
use std::collections::HashMap;

#[test]
fn the_first_draws_of_every_table_come_as_explored() {
    const GAMES: usize = 30_000;
    for table in every_table() {
        let depth = if table.items().len() > 10 { 1 } else { 3 };
        let mut branches = HashMap::from([((vec![], table.start()), 1.0)]);
        for _ in 0..depth {
            for ((draws, state), chance) in std::mem::take(&mut branches) {
                let mut dice = Explorer::default();
                while dice.next_branch() {
                    let mut state = state.clone();
                    let draws = [&draws[..], &[table.step(&mut state, &mut dice)]].concat();
                    *branches.entry((draws, state)).or_insert(0.0) += chance * dice.branch_chance();
                }
            }
        }
        let mut cases = HashMap::<Vec<usize>, (usize, f64)>::new();
        for ((draws, _), chance) in branches {
            cases.entry(draws).or_default().1 += chance;
        }
        let mut game = Randomizer::new(table, 1);
        for _ in 0..GAMES {
            game.reset();
            cases.entry((0..depth).map(|_| game.draw_index()).collect()).or_default().0 += 1;
        }
        for (hits, chance) in cases.into_values() {
            assert_plausible(hits, GAMES, chance);
        }
    }
}

#[test]
fn the_odds_shown_are_the_odds_played_all_through_a_game() {
    const DRAWS: usize = 4000;
    for table in every_table() {
        let mut game = Randomizer::new(table, 2);
        let mut hits = vec![0; game.items().len()];
        let mut due = vec![0.0; game.items().len()];
        for _ in 0..DRAWS {
            let odds = game.odds();
            let drawn = game.draw_index();
            assert!(odds[drawn] > 0.0 && (odds.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            for (due, chance) in due.iter_mut().zip(odds) {
                *due += chance;
            }
            hits[drawn] += 1;
        }
        for (hits, due) in hits.into_iter().zip(due) {
            assert_plausible(hits, DRAWS, due / DRAWS as f64);
        }
    }
}

#[test]
fn every_order_of_a_deck_is_equally_likely() {
    // The last five of twelve span two batches.
    let mut game = Randomizer::new(Bag::of(0..12).unwrap(), 5);
    let mut counts = HashMap::new();
    for _ in 0..200_000 {
        let order: Vec<i32> = game.by_ref().take(12).collect();
        *counts.entry([order[0], order[6], order[7]]).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 12 * 11 * 10);
    for hits in counts.into_values() {
        assert_plausible(hits, 200_000, 1.0 / 1320.0);
    }
}

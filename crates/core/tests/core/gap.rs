//! The formula for a bag with a gap, against a search of every way to go on.

use fairdraw::dice::{Explorer, Played};
use fairdraw::*;
use std::collections::HashSet;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Position {
    left: Vec<u64>,
    recent: Vec<usize>,
}

struct Search {
    counts: Vec<u64>,
    refill_at: u64,
    gap: usize,
}

impl Search {
    /// The next position, and whether the bag was finished.
    fn after(&self, Position { left, recent }: &Position, item: usize) -> (Position, bool) {
        let mut left = left.clone();
        left[item] -= 1;
        let finished = left.iter().sum::<u64>() == self.refill_at;
        let recent = [item].iter().chain(recent).take(self.gap).copied().collect();
        (Position { left: if finished { self.counts.clone() } else { left }, recent }, finished)
    }

    fn playable(&self, position: &Position) -> impl Iterator<Item = usize> {
        (0..self.counts.len())
            .filter(|item| position.left[*item] > 0 && !position.recent.contains(item))
            .filter(|&item| {
                let (next, finished) = self.after(position, item);
                finished || self.can_go_on(&next)
            })
    }

    fn can_go_on(&self, position: &Position) -> bool {
        self.playable(position).next().is_some()
    }

    fn has_dead_end(&self, start: Position) -> bool {
        let mut open = vec![start];
        let mut seen = HashSet::new();
        while let Some(position) = open.pop() {
            let next: Vec<_> =
                self.playable(&position).map(|item| self.after(&position, item).0).collect();
            if next.is_empty() {
                return true;
            }
            open.extend(next.into_iter().filter(|next| seen.insert(next.clone())));
        }
        false
    }
}

#[test]
fn the_same_bags_are_refused_and_the_same_draws_allowed() {
    let mut dice = Played::new(Seed::from(1).generator());
    let mut accepted = 0;
    for seed in 0..1500 {
        let counts: Vec<u64> =
            (0..2 + dice.below(4)).map(|n| dice.below(4).max((n == 0).into())).collect();
        let total: u64 = counts.iter().sum();
        let refill_at = dice.below(total) * dice.below(2);
        let gap = 1 + dice.index(3);
        if total - refill_at > 8 {
            continue;
        }
        let search = Search { counts: counts.clone(), refill_at, gap };
        let mut position = Position { left: counts.clone(), recent: Vec::new() };
        let bag = Bag::with(
            counts.iter().copied().enumerate(),
            BagOptions { refill_at, gap, ..Default::default() },
        );
        assert_eq!(
            bag.is_err(),
            search.has_dead_end(position.clone()),
            "{counts:?} {refill_at} {gap}"
        );
        let Ok(bag) = bag else { continue };
        accepted += 1;
        let mut game = Randomizer::new(bag, seed);
        for _ in 0..40 {
            let mut explorer = Explorer::default();
            let mut allowed = Vec::new();
            while explorer.next_branch() {
                allowed.push(game.rule().step(&mut game.state().clone(), &mut explorer));
            }
            assert!(search.playable(&position).eq(allowed), "{counts:?} {refill_at} {gap}");
            position = search.after(&position, game.draw_index()).0;
        }
    }
    assert!(accepted > 200);
}

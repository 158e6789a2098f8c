//! An even bag's quick test of what may come next, against trying every way to finish.

use fairdraw::dice::Played;
use fairdraw::*;

fn is_fair(counts: &[u64], drawn: &[u64]) -> bool {
    let total: u64 = counts.iter().sum();
    let made: u64 = drawn.iter().sum();
    let is_near = |(count, &drawn): (&u64, &u64)| {
        (made * count / total..=(made * count).div_ceil(total)).contains(&drawn)
    };
    counts.iter().zip(drawn).all(is_near)
}

fn with_one_more(drawn: &[u64], entry: usize) -> Vec<u64> {
    let mut drawn = drawn.to_vec();
    drawn[entry] += 1;
    drawn
}

fn can_finish(counts: &[u64], drawn: &[u64]) -> bool {
    let goes_on = |entry| can_finish(counts, &with_one_more(drawn, entry));
    is_fair(counts, drawn) && (drawn == counts || (0..counts.len()).any(goes_on))
}

#[test]
fn the_odds_are_those_of_the_items_after_which_the_bagful_can_stay_even() {
    let mut dice = Played::new(Seed::from(1).generator());
    for seed in 0..400 {
        let mut counts = vec![0; 2 + dice.index(5)];
        counts.fill_with(|| dice.below(4) * dice.below(4));
        counts[0] += 1;
        let gap = dice.index(2) * dice.index(4);
        let bag = Bag::with(
            (0..).zip(counts.clone()),
            BagOptions { even: true, gap, ..Default::default() },
        );
        let mut player = Randomizer::new(bag.unwrap(), seed);
        let mut drawn = vec![0; counts.len()];
        let mut past = Vec::new();
        for _ in 0..2 * counts.iter().sum::<u64>() {
            let mut allowed = Vec::from_iter(
                (0..counts.len())
                    .filter(|&entry| can_finish(&counts, &with_one_more(&drawn, entry))),
            );
            let recent = &past[past.len().saturating_sub(gap)..];
            if allowed.iter().any(|entry| !recent.contains(entry)) {
                allowed.retain(|entry| !recent.contains(entry));
            }
            let left = |entry: usize| {
                if allowed.contains(&entry) { (counts[entry] - drawn[entry]) as f64 } else { 0.0 }
            };
            let total: f64 = (0..counts.len()).map(left).sum();
            assert!(
                (0..counts.len()).map(|entry| left(entry) / total).eq(player.odds()),
                "{counts:?} after {past:?}"
            );

            past.push(player.draw_index());
            drawn[past[past.len() - 1]] += 1;
            if drawn == counts {
                drawn.fill(0);
            }
        }
    }
}

#[test]
fn counters_can_be_set_just_where_the_bagful_can_stay_even() {
    let counts = [1, 1, 2, 4, 4];
    let bag =
        Bag::with((0..).zip(counts), BagOptions { even: true, ..Default::default() }).unwrap();
    let mut player: Randomizer<Bag<u8>> = Randomizer::new(bag, 1);
    for code in 0..299 {
        let drawn = [code % 2, code / 2 % 2, code / 4 % 3, code / 12 % 5, code / 60];
        let values =
            Vec::from_iter(["0", "1", "2", "3", "4"].into_iter().zip(drawn.map(u64::cast_signed)));
        assert_eq!(
            player.set_counters(MAIN, &values).is_ok(),
            can_finish(&counts, &drawn),
            "{drawn:?}"
        );
    }
}

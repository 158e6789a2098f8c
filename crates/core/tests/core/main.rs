mod chosen_words;
mod costs;
mod custom;
mod dice;
mod drawing;
mod even;
mod gap;
mod saving;
mod spawning;

use fairdraw::presets::Preset;
use fairdraw::*;

/// Bernstein's inequality: an honest count fails this less than once in a billion.
fn assert_plausible(hits: usize, trials: usize, chance: f64) {
    let expected = trials as f64 * chance;
    let log_odds = 2e9f64.ln();
    let bound = (2.0 * log_odds * expected * (1.0 - chance)).sqrt() + 2.0 * log_odds / 3.0;
    assert!((hits as f64 - expected).abs() <= bound, "{hits} of {trials} at {chance}");
    assert!(chance > 0.0 || hits == 0, "the impossible happened");
}

fn named(counts: &[u64]) -> Vec<(String, u64)> {
    counts.iter().enumerate().map(|(n, &count)| (format!("i{n}"), count)).collect()
}

/// Every kind and preset, and every played form of the dice.
fn every_table() -> Vec<Table<String>> {
    let name = |n: usize| format!("i{n}");
    let bag = |counts: &[u64], options| Bag::with(named(counts), options).unwrap().into();
    let history = |counts: &[u64], options| History::new(named(counts), options).unwrap().into();
    let top = Tier {
        ramp: Some(Ramp { from: 3, step: Ratio::new(1, 5) }),
        ..Tier::new(name(0), Ratio::new(1, 20))
    };
    let lower =
        Tier { certain: Some(3), reset_by: vec![name(0)], ..Tier::new(name(1), Ratio::new(1, 3)) };
    let rows = [Row::new([name(0)], named(&[1, 3])), Row::new([name(1)], named(&[2, 1]))];
    let rules = Rules::new(Counters::new([("n", 0)]), [name(0), name(1)], |n| {
        let step =
            |outcome, sixths, n| Move { outcome, chance: Ratio::new(sixths, 6), counters: vec![n] };
        Ok(vec![step(0, n[0] + 1, 0), step(1, 5 - n[0], n[0] + 1)])
    });
    let cooling = RecencyEntry { cooldown: 2, grow: Ratio::ONE, cap: 5, ..RecencyEntry::new(1) };
    let mut tables = vec![
        Weighted::new(named(&[5, 0, 3, 1])).unwrap().into(),
        Weighted::new(named(&(1..=100).collect::<Vec<_>>())).unwrap().into(),
        bag(&[3, 2, 1], BagOptions { first: vec![name(1), name(2)], ..Default::default() }),
        bag(&[9, 8, 7], BagOptions { refill_at: 5, ..Default::default() }),
        bag(&[1; 300], BagOptions { refill_at: 290, first: vec![name(7)], ..Default::default() }),
        bag(
            &[500, 200, 1],
            BagOptions { refill_at: 690, first: vec![name(1)], ..Default::default() },
        ),
        bag(&[3, 3, 2, 1], BagOptions { gap: 2, ..Default::default() }),
        bag(&[5, 3, 1], BagOptions { even: true, gap: 1, ..Default::default() }),
        bag(&[4, 3, 1], BagOptions { reset_by: vec![name(2)], ..Default::default() }),
        bag(&[400, 300, 90], BagOptions { reset_by: vec![name(2)], ..Default::default() }),
        Recency::new([(name(0), RecencyEntry::new(3)), (name(1), cooling)], None).unwrap().into(),
        history(&[5, 3, 2], HistoryOptions::window(1)),
        history(&[1000, 1000, 1, 2, 3, 1, 1, 1, 1, 1], HistoryOptions::window(6)),
        history(
            &[9, 1, 1, 2, 3, 1, 1, 1, 1, 1],
            HistoryOptions { rolls: Some(3), ..HistoryOptions::window(2) },
        ),
        history(
            &[2, 1, 0],
            HistoryOptions { fallback: Some(name(2)), ..HistoryOptions::window(3) },
        ),
        Markov::new([name(0)], rows).unwrap().into(),
        Pity::new([top, lower], name(2)).unwrap().into(),
        Prd::new(Ratio::new(1, 4), name(0), name(1)).unwrap().into(),
        rules.unwrap().into(),
    ];
    tables.extend(Preset::ALL.iter().map(Preset::table));
    tables
}

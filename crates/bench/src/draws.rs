//! Draws beside rand and fastrand. "Singly" is one call that is not inlined, as from a game's loop.

use crate::{best_of, spec};
use fairdraw::presets::Piece;
use fairdraw::{Bag, Generator, History, HistoryOptions, Randomizer, Seed, Step, Weighted};
use fairdraw_spec::Spec;
use rand::distr::weighted::WeightedIndex;
use rand::prelude::*;
use rand_distr::weighted::WeightedAliasIndex;
use std::hint::black_box;

/// A multiple of both bags' sizes.
const BUFFER: usize = 4200;

/// Everything is timed in turn this often, so that a slow spell of the machine favours nobody.
const ROUNDS: usize = 25;

/// Nanoseconds a draw: singly, and in bulk.
type Times = [f64; 2];

fn per_draw(mut fill: impl FnMut(&mut [u32])) -> f64 {
    let mut buffer = [0; BUFFER];
    best_of(8, || (0..50).for_each(|_| fill(black_box(&mut buffer)))) * 1e9 / (50 * BUFFER) as f64
}

fn singly(mut draw: impl FnMut() -> u32) -> f64 {
    let draw: &mut dyn FnMut() -> u32 = black_box(&mut draw);
    per_draw(|buffer| buffer.fill_with(&mut *draw))
}

fn sampler(mut draw: impl FnMut() -> u32) -> Times {
    [singly(&mut draw), per_draw(|buffer| buffer.fill_with(&mut draw))]
}

fn ours<S: Step>(mut randomizer: Randomizer<S>) -> Times {
    [singly(|| randomizer.draw_index() as u32), per_draw(|buffer| randomizer.fill_indices(buffer))]
}

fn generator() -> Generator {
    Seed::from(1).generator()
}

/// A bag as games write it: shuffle when empty, and hand out.
fn shuffled(size: usize, mut shuffle: impl FnMut(&mut [u32])) -> Times {
    let (mut bag, mut next): (Vec<u32>, _) = ((0..size as u32).map(|n| n % 7).collect(), size);
    let one = singly(|| {
        if next == bag.len() {
            shuffle(&mut bag);
            next = 0;
        }
        next += 1;
        bag[next - 1]
    });
    let bulk = per_draw(|buffer| {
        for bagful in buffer.chunks_exact_mut(size) {
            shuffle(&mut bag);
            bagful.copy_from_slice(&bag);
        }
    });
    [one, bulk]
}

struct Row {
    name: String,
    typed: Times,
    loaded: Times,
    peers: Vec<(&'static str, Times)>,
}

impl Row {
    fn keep_best(&mut self, other: &Self) {
        let peers =
            self.peers.iter_mut().zip(&other.peers).map(|(own, other)| (&mut own.1, other.1));
        for (own, other) in
            peers.chain([(&mut self.typed, other.typed), (&mut self.loaded, other.loaded)])
        {
            *own = [0, 1].map(|way| own[way].min(other[way]));
        }
    }
}

fn bag(copies: u64) -> Row {
    let size = 7 * copies as usize;
    let mut fast = fastrand::Rng::with_seed(1);
    let mut rng = generator();
    Row {
        name: format!("bag of {size}"),
        typed: ours(Randomizer::new(Bag::new((0..7).map(|piece| (piece, copies))).unwrap(), 1)),
        loaded: ours(spec(&format!("{size}-bag")).randomizer(1)),
        peers: vec![
            ("fastrand", shuffled(size, |bag| fast.shuffle(bag))),
            ("rand", shuffled(size, |bag| bag.shuffle(&mut rng))),
        ],
    }
}

fn weighted(size: u32) -> Row {
    let (weights, mut rng): (Vec<u32>, _) =
        ((0..size).map(|n| 1 + n * 37 % 101).collect(), generator());
    let index = WeightedIndex::new(&weights).unwrap();
    let alias = WeightedAliasIndex::new(weights.clone()).unwrap();
    let items: serde_json::Map<_, _> =
        weights.iter().enumerate().map(|(n, &w)| (n.to_string(), w.into())).collect();
    let spec = Spec::parse(&serde_json::json!({ "kind": "weighted", "items": items }).to_string())
        .unwrap();
    Row {
        name: format!("{size} weights"),
        typed: ours(Randomizer::new(Weighted::new(weights.into_iter().enumerate()).unwrap(), 1)),
        loaded: ours(spec.randomizer(1)),
        peers: vec![
            ("rand WeightedIndex", sampler(|| index.sample(&mut rng) as u32)),
            ("rand_distr WeightedAliasIndex", sampler(|| alias.sample(&mut rng) as u32)),
        ],
    }
}

fn tgm2() -> Row {
    fn by_hand(mut roll: impl FnMut() -> u32) -> Times {
        let mut history = [6, 4, 4, 6];
        sampler(|| {
            let piece = (0..5)
                .map(|_| roll())
                .find(|piece| !history.contains(piece))
                .unwrap_or_else(&mut roll);
            history = [history[1], history[2], history[3], piece];
            piece
        })
    }
    let mut rng = generator();
    let mut fast = fastrand::Rng::with_seed(1);
    let options = HistoryOptions { rolls: Some(6), ..HistoryOptions::window(4) };
    Row {
        name: "TGM2".into(),
        typed: ours(Randomizer::new(
            History::new(Piece::ALL.map(|piece| (piece, 1)), options).unwrap(),
            1,
        )),
        loaded: ours(spec("tgm2").randomizer(1)),
        peers: vec![
            ("a loop on rand", by_hand(|| rng.random_range(0..7))),
            ("a loop on fastrand", by_hand(|| fast.u32(0..7))),
        ],
    }
}

pub fn run() {
    let round = || [bag(1), bag(15), weighted(5), weighted(1000), tgm2()];
    let mut rows = round();
    for _ in 1..ROUNDS {
        rows.iter_mut().zip(&round()).for_each(|(best, row)| best.keep_best(row));
    }
    for (way, title) in [(1, "In bulk"), (0, "Singly")] {
        println!(
            "\n| {title}, ns a draw | Typed | From a spec | Fastest peer | Ratios |\n|---|--:|--:|---|--:|"
        );
        let mut means = [1.0; 2];
        for Row { name, typed, loaded, peers } in &rows {
            let (peer, times) = peers.iter().min_by(|a, b| a.1[way].total_cmp(&b.1[way])).unwrap();
            let time = times[way];
            let typed = typed[way];
            let loaded = loaded[way];
            println!(
                "| {name} | {typed:.2} | {loaded:.2} | {peer} {time:.2} | {:.2}, {:.2} |",
                time / typed,
                time / loaded
            );
            means = [means[0] * time / typed, means[1] * time / loaded];
        }
        let [typed, loaded] = means.map(|product: f64| product.powf(1.0 / rows.len() as f64));
        println!("| geometric mean | | | | {typed:.2}, {loaded:.2} |");
    }
}

//! Whole jobs of a game or a server.

use crate::{best_of, spec};
use fairdraw::spawner::{Level, LevelOptions, Spawner};
use fairdraw::{Bag, Randomizer, Seed, Weighted};
use fairdraw_analysis::{Budget, Model, PictureOptions, Progress, odds};
use fairdraw_spec::Spec;
use std::fmt::Write;
use std::hint::black_box;
use std::time::{Duration, Instant};

fn enemies() {
    let spec = Spec::parse(
        "kind = 'prd'\nchance = 'crit%'\ninputs.crit = { default = 1, min = 1, max = 100 }",
    )
    .unwrap();
    let mut enemies: Vec<_> =
        (0..10_000).map(|n| spec.randomizer(Seed::from(1).numbered(n))).collect();
    let setting = best_of(5, || {
        for (enemy, crit) in enemies.iter_mut().zip((1..=100).cycle()) {
            spec.set_input(enemy, "crit", crit).unwrap();
        }
        enemies.rotate_left(1);
    });
    let drawing =
        best_of(200, || enemies.iter_mut().for_each(|enemy| _ = black_box(enemy.draw_index())));
    println!("| 10,000 enemies with 100 crit chances draw once each | {:.3} ms |", drawing * 1e3);
    println!("| Setting an input | {:.0} ns |", setting * 1e5);
}

fn server() {
    let spec = spec("banner.toml");
    let save = |player: &fairdraw_spec::Player| serde_json::to_string(&player.save()).unwrap();
    let mut saves: Vec<String> = (0..1_000_000).map(|n| save(&spec.randomizer(n))).collect();
    let seconds = best_of(2, || {
        for json in &mut saves {
            let (mut player, _) = spec.resume(&serde_json::from_str(json).unwrap()).unwrap();
            black_box(player.draw());
            *json = save(&player);
        }
    });
    println!(
        "| A million players of banner.toml: load JSON, draw, save JSON, on one core | {seconds:.2} s |"
    );
}

fn ticks(slots: u64) {
    const TICKS: u32 = 2_000_000;
    let options = LevelOptions::new([1, slots], 1, slots - 1, 1_000_000_000);
    let level = Level::new(Weighted::of(0..4).unwrap().into(), options).unwrap();
    let mut game = Spawner::new(level.into(), 1);
    game.start();
    let seconds = best_of(5, || {
        (0..TICKS).for_each(|_| game.advance(Duration::from_millis(1), |e| _ = black_box(e)))
    });
    println!(
        "| A spawner's tick, with {slots} slots nearly all full | {:.0} ns |",
        seconds * 1e9 / f64::from(TICKS)
    );
}

/// The draws around a refill, beside those in the middle of a bagful. Each includes the clock.
fn refill() {
    const SIZE: usize = 1_000_000;
    let mut bag = Randomizer::new(Bag::of(0..SIZE).unwrap(), 1);
    let mut best = vec![u128::MAX; SIZE];
    for place in (0..SIZE).cycle().take(7 * SIZE) {
        let start = Instant::now();
        black_box(bag.draw_index());
        best[place] = best[place].min(start.elapsed().as_nanos());
    }
    let edge = best[0].max(best[SIZE - 1]);
    best.sort_unstable();
    println!(
        "| A bag of a million: the median draw, the refill, the worst | {}, {edge}, {} ns |",
        best[SIZE / 2],
        best[SIZE - 1]
    );
}

/// 100 tables of 100 items, a third of them bags or pity.
fn big_tree() -> String {
    let mut text = String::from("kind = 'weighted'\n[items]\n");
    for table in 0..100 {
        _ = writeln!(text, "t{table} = {}", 1 + table % 9);
    }
    for table in 0..100 {
        let items =
            |amount: &dyn Fn(usize) -> String| (0..100).map(amount).collect::<Vec<_>>().join(", ");
        let amounts = items(&|n| format!("i{table}-{n} = {}", 1 + n % 7));
        _ = match table % 6 {
            0 => writeln!(text, "[tables.t{table}]\nkind = 'bag'\nitems = {{ {amounts} }}"),
            1 => writeln!(
                text,
                "[tables.t{table}]\nkind = 'pity'\notherwise = 'u{table}'\n\
                 tiers = [{{ item = 'p{table}', chance = '1%', certain = 90 }}, {{ item = 'q{table}', chance = '5%', certain = 10 }}]\n\
                 [tables.u{table}]\nkind = 'weighted'\nitems = {{ {amounts} }}"
            ),
            _ => writeln!(text, "[tables.t{table}]\nkind = 'weighted'\nitems = {{ {amounts} }}"),
        };
    }
    text
}

fn analyses() {
    let options = PictureOptions::default();
    for name in ["bag-105.toml", "card-deck.toml", "tgm2", "banner.toml"] {
        let seconds = best_of(5, || _ = Model::of_spec(&spec(name)).unwrap().analyze(&options));
        println!("| Load and analyze {name} | {:.1} ms |", seconds * 1e3);
    }
    let seconds = best_of(5, || _ = Spec::parse("kind = 'prd'\nchance = '0.01%'"));
    println!("| Load a PRD at 0.01% | {:.2} ms |", seconds * 1e3);
    let tree = big_tree();
    let seconds = best_of(3, || {
        let spec = Spec::parse(&tree).unwrap();
        _ = odds(&spec, &spec.randomizer(0), None, &Budget::default())
    });
    println!(
        "| Load a tree of 100 tables and 10,000 items, and its odds | {:.0} ms |",
        seconds * 1e3
    );
    for name in ["gameboy", "7-bag", "tgm2", "banner.toml"] {
        let model = Model::of_spec(&spec(name)).unwrap();
        let seconds =
            best_of(3, || _ = model.simulate(50_000_000, 1.into(), &options, &Progress::default()));
        println!(
            "| simulate {name}, on all cores | {:.0} million draws a second |",
            50.0 / seconds
        );
    }
}

pub fn run() {
    println!("\n| Work | Time |\n|---|--:|");
    enemies();
    server();
    [6, 10_000].into_iter().for_each(ticks);
    refill();
    analyses();
}

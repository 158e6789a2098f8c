//! A rule of your own gets the whole analysis: `cargo run --example own_step`.

use fairdraw::{Dice, Randomizer, Step};
use fairdraw_analysis::report::{Report, Terminal};
use fairdraw_analysis::{Error, Model, PictureOptions};

/// Rolls two dice for an enemy, and keeps the one that has been away longer.
struct LongestAway;

impl Step for LongestAway {
    type Item = &'static str;
    /// The enemies, from the longest away to the latest.
    type State = [usize; 4];

    fn items(&self) -> &[&'static str] {
        &["bat", "rat", "slime", "wolf"]
    }

    fn start(&self) -> [usize; 4] {
        [0, 1, 2, 3]
    }

    fn step(&self, queue: &mut [usize; 4], dice: &mut impl Dice) -> usize {
        let place = dice.index(4).min(dice.index(4));
        queue[place..].rotate_left(1);
        queue[3]
    }
}

fn main() -> Result<(), Error> {
    let wave: Vec<&str> = Randomizer::new(LongestAway, 42).take(8).collect();
    println!("A wave: {}\n", wave.join(" "));

    let model = Model::new(LongestAway).named("longest away");
    print!("{}", model.analyze(&PictureOptions::default())?.document().text(Terminal::default()));
    Ok(())
}

#[test]
fn it_is_analysed_exactly() {
    let repeat = Model::new(LongestAway).ask("repeat()").unwrap();
    assert!(repeat.is_exact() && (repeat.value.unwrap() - 1.0 / 16.0).abs() < 1e-12);
    main().unwrap();
}

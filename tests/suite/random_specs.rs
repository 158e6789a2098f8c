//! Small specs of every kind, made from a seed.

use fairdraw::dice::Played;
use fairdraw::{Dice, Generator, Seed};
use fairdraw_spec::Spec;

pub type Random = Played<Generator>;

pub fn random(seed: u64) -> Random {
    Played::new(Seed::from(seed).generator())
}

fn amounts(dice: &mut Random, names: &[&str]) -> String {
    let pairs: Vec<_> = names
        .iter()
        .map(|name| format!("{name} = {}", [0, 1, 1, 1, 2, 2, 3][dice.index(7)]))
        .collect();
    format!("{{ {} }}", pairs.join(", "))
}

/// The keys of a table over three or four names. It may be invalid.
pub fn table(dice: &mut Random, names: &[&str]) -> String {
    let (items, [a, b, c]) = (amounts(dice, names), [names[0], names[1], names[2]]);
    let maybe =
        |dice: &mut Random, line: String| if dice.chance(1, 3) { line } else { String::new() };
    let first = maybe(dice, format!("first = ['{a}', '{c}']\n"));
    let [x, y, z] = [(); 3].map(|()| dice.below(4));
    match dice.below(9) {
        0 => format!("kind = 'weighted'\nitems = {items}\n"),
        1 | 2 => format!("kind = 'bag'\nitems = {items}\nrefill_at = {}\n{first}", x / 2 * y),
        3 => format!(
            "kind = 'bag'\nitems = {items}\nrefill_at = {}\ngap = {}\n{first}",
            x / 2,
            1 + y / 2
        ),
        4 | 5 => {
            let (rolls, start) = (
                maybe(dice, format!("rolls = {}\n", 1 + z)),
                maybe(dice, format!("start = ['{b}']\n")),
            );
            format!(
                "kind = 'history'\nitems = {items}\nwindow = {}\n{rolls}{start}{first}",
                1 + x % 3
            )
        }
        6 => {
            let rows: Vec<_> = names
                .iter()
                .map(|name| format!("{{ after = ['{name}'], items = {} }}", amounts(dice, names)))
                .collect();
            format!("kind = 'markov'\nstart = ['{a}']\nrows = [{}]\n", rows.join(", "))
        }
        7 => format!(
            "kind = 'pity'\notherwise = '{c}'\ntiers = [
               {{ item = '{a}', chance = '{}%', ramp = {{ from = {}, step = '30%' }}{} }},
               {{ item = '{b}', chance = '20%', certain = {}{} }}]\n",
            10 * x,
            1 + y,
            maybe(dice, format!(", reset_by = ['{}']", [b, c][z as usize % 2])),
            1 + z,
            maybe(dice, format!(", reset_by = ['{a}']")),
        ),
        _ if x == 0 => {
            format!("kind = 'prd'\nchance = '{}%'\nhit = '{c}'\nmiss = '{a}'\n", 35 + 15 * y)
        }
        _ => format!(
            "kind = 'rules'\ncounters = {{ n = {y} }}\noutcomes = [
               {{ item = '{a}', chance = 'n / 4', set = {{ n = 'mod(n + {x}, 4)' }} }},
               {{ item = '{b}', chance = '{z} / 12', set = {{ n = 'min(n + 1, 3)' }} }},
               {{ item = '{c}', chance = 'rest' }}]\n"
        ),
    }
}

/// Valid specs, each with the item `a`. A third have nested tables, one of them shared.
pub fn specs(count: usize) -> impl Iterator<Item = Spec> {
    let text = |seed: u64| {
        let dice = &mut random(seed);
        match seed % 3 {
            0 => format!(
                "{}[tables.inner]\n{}[tables.shared]\n{}",
                table(dice, &["inner", "b", "shared"]),
                table(dice, &["a", "c", "shared"]),
                table(dice, &["a", "b", "d"])
            ),
            size => table(dice, &["a", "b", "c", "d"][..2 + size as usize]),
        }
    };
    (0..).filter_map(move |seed| Spec::parse(&text(seed)).ok()).take(count)
}

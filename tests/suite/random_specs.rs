//! Small specs of every kind, made from a seed.

use fairdraw::dice::Played;
use fairdraw::{Dice, Generator, Seed};
use fairdraw_analysis::{Budget, Model};
use fairdraw_spec::{Player, Spec};
use rayon::prelude::*;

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
    let items = amounts(dice, names);
    let [a, b, c] = [names[0], names[1], names[2]];
    let maybe =
        |dice: &mut Random, line: String| if dice.chance(1, 3) { line } else { String::new() };
    let first = maybe(dice, format!("first = ['{a}', '{c}']\n"));
    let [x, y, z] = [(); 3].map(|()| dice.below(4));
    match dice.below(13) {
        9 => format!("kind = 'bag'\nitems = {items}\neven = true\ngap = {}\n", x / 2 * y),
        10 => {
            format!("kind = 'bag'\nitems = {items}\nreset_by = ['{b}']\ngap = {}\n{first}", x / 3)
        }
        11 => {
            let fallback = maybe(dice, format!("fallback = '{c}'\n"));
            format!(
                "kind = 'recency'\nitems = {items}\ncooldown = {x}\ngrow = {}\ncap = {}\n{fallback}",
                y / 2,
                1 + z / 2
            )
        }
        12 => {
            let then = maybe(dice, format!("then = '{b}'\n"));
            format!(
                "kind = 'sequence'\norder = ['{a}', '{c}', '{}', '{b}']\n{then}",
                names[x as usize % 3]
            )
        }
        0 => format!("kind = 'weighted'\nitems = {items}\n"),
        1 | 2 => format!("kind = 'bag'\nitems = {items}\nrefill_at = {}\n{first}", x / 2 * y),
        3 => format!(
            "kind = 'bag'\nitems = {items}\nrefill_at = {}\ngap = {}\n{first}",
            x / 2,
            1 + y / 2
        ),
        4 | 5 => {
            let rolls = maybe(dice, format!("rolls = {}\n", 1 + z));
            let start = maybe(dice, format!("start = ['{b}']\n"));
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

/// A player partway through a game of a random spec, and the drop that is the unit, if any.
pub struct Case {
    pub spec: Spec,
    pub player: Player,
    pub drop: Option<&'static str>,
}

impl Case {
    pub fn model(&self) -> Model {
        Model::of_player("", &self.player, self.drop, &Budget::default()).unwrap()
    }

    /// Questions of every sort, about the first and last items and a table.
    pub fn questions(&self) -> Vec<String> {
        let names = self.spec.names().all();
        let items = self.spec.names().items();
        let x = &items[0];
        let y = &items[items.len() - 1];
        let table = &names[names.len() - 1];
        let mut questions = vec![
            format!("rate({y})"),
            format!("rate({x}|{table})"),
            format!("rate({y} after {x})"),
            format!("rate({x} after {table}, any)"),
            format!("rate({x} & {table} after {y}|({x} & {y}))"),
            format!("mean(count({y}, 3)) + rate({x}) / 2"),
        ];
        let mut quantities = vec![
            format!("drought({x})"),
            format!("drought({table})"),
            format!("streak({y})"),
            format!("wait({y})"),
            format!("wait({x}, 3)"),
            format!("count({x}|{table}, 6)"),
            format!("longest_drought({y}, 7)"),
            "collect(all)".into(),
            format!("amount({y}|({x} & {table}))"),
            "worth(3)".into(),
            format!("collect(2 * {x}|1 * {table})"),
            format!("wait({x}) then wait({y}, 2)"),
        ];
        if self.drop.is_none() {
            questions.push("repeat()".into());
            quantities.push("longest_streak(same, 6)".into());
        }
        for quantity in quantities {
            questions.extend(["mean", "sd", "min", "max"].map(|of| format!("{of}({quantity})")));
            questions.extend(["= 2", "> 3", "= 700"].map(|event| format!("P({quantity} {event})")));
            questions.push(format!("quantile({quantity}, 87.3%)"));
        }
        questions.push(format!("mode(count({y}, 5))"));
        questions
    }
}

impl std::fmt::Display for Case {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let save = serde_json::to_string(&self.player.save()).unwrap();
        write!(f, "{}\ndrop {:?}, from {save}", self.spec.text(), self.drop)
    }
}

/// More items, and amounts from tiny to big, some of them set by `luck`.
fn wide_table(dice: &mut Random, names: &[&str]) -> String {
    const WEIGHTS: [&str; 10] = [
        "0",
        "1",
        "1",
        "1",
        "7",
        "1e-7",
        "3e-40",
        "5e8",
        "{ weight = 'luck' }",
        "{ when = 'luck' }",
    ];
    const COUNTS: [&str; 6] = ["0", "1", "1", "1", "2", "9"];
    let kind = dice.index(3);
    let amounts = if kind == 0 { &COUNTS[..] } else { &WEIGHTS[..] };
    let entries = names.iter().chain(&["e", "f"]);
    let pairs: Vec<_> =
        entries.map(|name| format!("{name} = {}", amounts[dice.index(amounts.len())])).collect();
    let keys = ["kind = 'bag'", "kind = 'weighted'", "kind = 'history'\nwindow = 1"][kind];
    format!("{keys}\nitems = {{ {} }}\n", pairs.join(", "))
}

/// A table whose first name comes only at first, and which may end up in one of two ways.
fn start_up(dice: &mut Random, names: &[&str]) -> String {
    let [a, b, c] = [names[0], names[1], names[2]];
    let length = 1 + dice.below(3);
    let split = 25 * dice.below(3);
    format!(
        "kind = 'rules'\ncounters.n = 0\noutcomes = [
           {{ item = '{a}', chance = 'if(n < {length}, (50 + 10 * luck)%, 0)', set.n = 'n + 1' }},
           {{ item = '{b}', chance = 'if(n < {length}, {split}%, 0)', set.n = 9 }},
           {{ item = '{b}', chance = 'if(n = {length}, 1/3, 0)' }},
           {{ item = '{c}', chance = 'rest' }}]\n"
    )
}

fn any_table(dice: &mut Random, names: &[&str]) -> String {
    match dice.below(5) {
        0 => wide_table(dice, names),
        1 => start_up(dice, names),
        _ => table(dice, names),
    }
}

/// A spec with an input, and perhaps a nested table and a drop. It may be invalid.
pub fn rich_spec(dice: &mut Random) -> String {
    let mut text = String::from("inputs.luck = { default = 0, min = 0, max = 2 }\n");
    text += "catalog = { a.value = 0.5, b.value = 3 }\n";
    let is_nested = dice.chance(1, 2);
    let has_drop = dice.chance(1, 2);
    if has_drop {
        const ROLLS: [&str; 7] = [
            "1",
            "2",
            "[0, 2]",
            "{ chance = '(30 + luck)%', quantity = '1d2' }",
            "{ times = 2, unique = true }",
            "{ times = 2, hand = true }",
            "{ times = 2, guarantee = 'b' }",
        ];
        let [first, second] = [(); 2].map(|()| ROLLS[dice.index(ROLLS.len())]);
        let inner = if is_nested { format!(", inner = {second}") } else { String::new() };
        text += &format!(
            "drops.loot = {{ rolls = {{ main = {first}{inner} }}, quantities.b = [1, 2] }}\n"
        );
        text += ["blank = 'c'\n", "", ""][dice.index(3)];
    }
    if is_nested {
        // In the last, only the drop leads to the nested table.
        let tops = [["inner", "b", "c"], ["a", "b", "inner"], ["g", "b", "c"]];
        let top = tops[dice.index(2 + usize::from(has_drop))];
        text + &any_table(dice, &top) + "[tables.inner]\n" + &any_table(dice, &["a", "d", "b"])
    } else {
        text + &any_table(dice, &["a", "b", "c", "d"])
    }
}

/// Players with inputs, exclusions and drops, most of them some way into a game.
pub fn cases(count: usize) -> impl Iterator<Item = Case> {
    let case = |seed: u64| {
        let dice = &mut random(seed);
        let spec = Spec::parse(&rich_spec(dice)).ok()?;
        let mut player = spec.randomizer(seed);
        for _ in 0..dice.below(3) * dice.below(4) {
            player.draw();
        }
        // Some settings leave nothing to draw, and are refused.
        _ = spec.set_input(&mut player, "luck", dice.below(3) as i64);
        _ = spec.set_excluded(&mut player, ["b", "c", "d"][dice.index(3)], dice.chance(1, 4));
        let drop = (!spec.tree().drops().is_empty() && dice.chance(2, 3)).then_some("loot");
        Some(Case { spec, player, drop })
    };
    (0..).filter_map(case).take(count)
}

/// Runs `test` on each case, on every core, and gathers what it returns.
pub fn for_cases<T: Send>(count: usize, test: impl Fn(&Case) -> T + Sync) -> Vec<T> {
    Vec::from_iter(cases(count)).par_iter().map(&test).collect()
}

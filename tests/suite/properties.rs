//! The fast paths against brute force, on random small specs.

use crate::random_specs::specs;
use crate::*;
use fairdraw::dice::Explorer;
use fairdraw::{Dice, Step, Tree};
use fairdraw_spec::Player;
use std::collections::HashMap;

/// A player's rule with no hook but the one that keeps its counters finite.
struct Unreduced(Player);

impl Step for Unreduced {
    type Item = String;
    type State = <Tree<String> as Step>::State;

    fn items(&self) -> &[String] {
        self.0.items()
    }

    fn start(&self) -> Self::State {
        self.0.state().clone()
    }

    fn step(&self, state: &mut Self::State, dice: &mut impl Dice) -> usize {
        self.0.rule().step(state, dice)
    }

    fn canonical(&self, state: &mut Self::State) {
        self.0.rule().canonical(state);
    }
}

/// Some from their start, and some from partway through a game.
fn players(count: usize) -> impl Iterator<Item = (Spec, Player)> {
    specs(count).zip(0..).map(|(spec, seed)| {
        let mut player = spec.randomizer(seed);
        for _ in 0..seed % 4 * (seed % 3) {
            player.draw();
        }
        (spec, player)
    })
}

#[test]
fn reduced_chains_give_the_answers_of_unreduced_ones() {
    for (spec, player) in players(400) {
        let reduced = Model::from_now(&player);
        let whole = Model::new(Unreduced(player.clone()));
        let [x, y] = [0, player.items().len() - 1].map(|place| &player.items()[place]);
        let mut questions = vec!["repeat()".into(), format!("rate({y})"), format!("rate({x}|{y})")];
        questions.extend(
            [format!("{y} after {x}"), format!("{x} after {x}"), format!("{x} after {y}, any")]
                .map(|e| format!("rate({e})")),
        );
        for quantity in [
            format!("drought({x})"),
            format!("drought({y})"),
            format!("streak({x}|{y})"),
            format!("wait({y})"),
            format!("wait({x}, 2)"),
            "collect(all)".into(),
        ] {
            questions
                .extend(["mean", "sd", "min", "max"].map(|figure| format!("{figure}({quantity})")));
            questions.extend([format!("P({quantity} > 3)"), format!("quantile({quantity}, 90%)")]);
        }
        for question in questions {
            let (a, b) = (exact(&reduced, &question), exact(&whole, &question));
            assert!(
                is_close(a, b, 1e-9),
                "{question}: {a} reduced, {b} whole, for\n{}",
                spec.text()
            );
        }
    }
}

/// Every sequence of `length` draws with its chance, from the step alone.
fn sequences(player: &Player, length: usize) -> Vec<(Vec<usize>, f64)> {
    let mut branches = HashMap::from([((vec![], player.state().clone()), 1.0)]);
    for _ in 0..length {
        for ((draws, state), chance) in std::mem::take(&mut branches) {
            let mut dice = Explorer::default();
            while dice.next_branch() {
                let mut state = state.clone();
                let draws = [&draws[..], &[player.rule().step(&mut state, &mut dice)]].concat();
                *branches.entry((draws, state)).or_insert(0.0) += chance * dice.branch_chance();
            }
        }
    }
    branches.into_iter().map(|((draws, _), chance)| (draws, chance)).collect()
}

/// Holds every figure of `quantity` to a list of its values and their chances.
pub fn assert_distribution(model: &Model, quantity: &str, values: &[(f64, f64)]) {
    let sum = |of: &dyn Fn(f64) -> f64| {
        values.iter().map(|&(value, chance)| of(value) * chance).sum::<f64>()
    };
    let mean = sum(&|value| value);
    let figures = [
        (format!("mean({quantity})"), mean),
        (format!("sd({quantity})"), sum(&|value| (value - mean).powi(2)).sqrt()),
        (
            format!("min({quantity})"),
            values.iter().map(|pair| pair.0).fold(f64::INFINITY, f64::min),
        ),
        (format!("max({quantity})"), values.iter().map(|pair| pair.0).fold(0.0, f64::max)),
        (format!("P({quantity} = 2)"), sum(&|value| (value == 2.0).into())),
        (format!("P({quantity} > 2.5)"), sum(&|value| (value > 2.5).into())),
        (
            format!("quantile({quantity}, 50%)"),
            (0..).map(f64::from).find(|&k| sum(&|v| (v <= k).into()) > 0.5 - 1e-10).unwrap(),
        ),
    ];
    for (question, expected) in figures {
        let found = exact(model, &question);
        assert!((found - expected).abs() < 1e-9, "{question} is {found}, not {expected}");
        assert!(!question.starts_with('P') || (found == 0.0) == (expected == 0.0), "{question}");
    }
}

#[test]
fn short_games_match_every_sequence_listed() {
    fn longest(
        draws: &[usize],
        counts: fn(usize) -> bool,
        joins: fn(&usize, &usize) -> bool,
    ) -> usize {
        draws.chunk_by(joins).filter(|run| counts(run[0])).map(<[usize]>::len).max().unwrap_or(0)
    }
    for (_, player) in players(120) {
        let model = Model::from_now(&player);
        let x = &player.items()[0];
        let games = sequences(&player, 5);
        let check = |quantity: String, measure: fn(&[usize]) -> usize| {
            let values: Vec<_> =
                games.iter().map(|(draws, chance)| (measure(draws) as f64, *chance)).collect();
            assert_distribution(&model, &quantity, &values);
        };
        check(format!("count({x}, 5)"), |draws| draws.iter().filter(|&&draw| draw == 0).count());
        check(format!("longest_drought({x}, 5)"), |draws| {
            longest(draws, |d| d != 0, |a, b| (*a == 0) == (*b == 0))
        });
        check(format!("longest_streak({x}, 5)"), |draws| longest(draws, |d| d == 0, usize::eq));
        check("longest_streak(same, 5)".into(), |draws| longest(draws, |_| true, usize::eq));

        let chance = |holds: fn(&[usize]) -> bool| {
            games.iter().filter(|game| holds(&game.0)).map(|game| game.1).sum::<f64>()
        };
        let y = &player.items()[1];
        assert_answer(
            &model,
            &format!("P(wait({x}, 2) <= 5)"),
            chance(|draws| draws.iter().filter(|&&d| d == 0).count() >= 2),
        );
        assert_answer(
            &model,
            &format!("P(collect({x}|{y}) <= 5)"),
            chance(|draws| draws.contains(&0) && draws.contains(&1)),
        );
    }
}

#[test]
fn a_tables_name_stands_for_the_draws_through_it() {
    let text = |name: &str| format!("kind = 'bag'\nitems = {{ a = 2, {name} = 1 }}\n");
    let nested = model(&(text("gear") + "[tables.gear]\nkind = 'bag'\nitems = ['a', 'b']"));
    for question in
        ["rate(gear)", "sd(drought(gear))", "max(streak(gear))", "rate(gear after gear)"]
    {
        assert_answer(&nested, question, exact(&model(&text("gear")), question));
    }
    assert_answer(&nested, "rate(a)", 5.0 / 6.0);
    assert_answer(&nested, "rate(a|gear)", 1.0);
}

#[test]
fn fifty_stateful_tables_do_not_multiply() {
    let names: Vec<String> = (0..50).map(|n| format!("t{n}")).collect();
    let table = |name: &String| {
        format!("[tables.{name}]\nkind = 'bag'\nitems = {{ {name}-gem = 1, gold = 9 }}\n")
    };
    let model = model(&format!(
        "kind = 'weighted'\nitems = {names:?}\n{}",
        names.iter().map(table).collect::<String>()
    ));
    assert_answer(&model, "mean(wait(t7-gem))", 50.0 * 5.5);
    assert_answer(&model, "rate(gold)", 0.9);
}

#[test]
fn simulated_answers_hold_the_exact_ones() {
    /// Too many states to explore, and none of them matters.
    struct Padded(Unreduced);
    impl Step for Padded {
        type Item = String;
        type State = <Unreduced as Step>::State;

        fn items(&self) -> &[String] {
            self.0.items()
        }

        fn start(&self) -> Self::State {
            self.0.start()
        }

        fn step(&self, state: &mut Self::State, dice: &mut impl Dice) -> usize {
            dice.below(1 << 40);
            self.0.step(state, dice)
        }
    }
    let known = model("weather.toml");
    let padded = Model::new(Padded(Unreduced(spec("weather.toml").randomizer(0))));
    for question in [
        "rate(rain)",
        "rate(rain after cloud, any)",
        "repeat()",
        "sd(drought(rain))",
        "P(streak(sun) > 5)",
        "mean(wait(rain, 2))",
        "quantile(count(sun, 30), 90%)",
        "mean(longest_drought(rain, 50))",
        "mean(longest_streak(same, 20))",
        "mean(collect(all))",
    ] {
        let answer = padded.ask(question).unwrap();
        let truth = exact(&known, question);
        let [low, high] = answer.interval.unwrap();
        // Three half-widths are 6 deviations.
        assert!(
            (answer.value.unwrap() - truth).abs() <= 1.5 * (high - low)
                && high - low < 0.05 * truth,
            "{question} {answer:?}"
        );
    }
}

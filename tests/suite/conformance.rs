//! What every kind of table must do. Each kind lists its examples in its file of `crates/spec`.

use crate::random_specs::Case;
use crate::shortcuts::compare_shortcuts;
use crate::*;
use fairdraw_spec::{KINDS, Player};
use rayon::prelude::*;

/// Each example as a top table, with its kind and its pin.
fn examples() -> impl Iterator<Item = (&'static str, String, u32)> {
    KINDS.iter().flat_map(|&(kind, examples)| {
        assert!(!examples.is_empty(), "{kind} has no examples");
        examples.iter().map(move |one| (kind, format!("kind = '{kind}'\n{}\n", one.keys), one.pin))
    })
}

/// Each example alone, below another table, and above one.
fn placed() -> Vec<Spec> {
    let places = |(_, table, _): (&str, String, u32)| {
        [
            format!("kind = 'bag'\nitems = {{ inner = 2, b = 1 }}\n[tables.inner]\n{table}"),
            format!("{table}[tables.a]\nkind = 'bag'\nitems = ['b', 'x']"),
            table,
        ]
    };
    examples().flat_map(places).map(|text| spec(&text)).collect()
}

fn after(spec: &Spec, draws: usize) -> Player {
    let mut player = spec.randomizer(draws as u64);
    player.fill_indices(&mut vec![0; draws]);
    player
}

#[test]
fn draws_are_as_pinned_singly_and_in_bulk() {
    const DRAWS: usize = 100_000;
    let mut wrong = Vec::new();
    for (_, text, pin) in examples() {
        let mut player = spec(&text).randomizer(1);
        let singly: Vec<String> = player.clone().take(DRAWS).collect();
        let mut in_bulk = vec![0; DRAWS];
        player.fill_indices(&mut in_bulk);
        assert!(in_bulk.iter().map(|&item| &player.items()[item as usize]).eq(&singly), "{text}");

        let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
        let found = singly.concat().bytes().fold(2_166_136_261, fnv);
        if found != pin {
            wrong.push(format!("{text}has the pin {found}, not {pin}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn real_draws_follow_the_chain() {
    const GAMES: usize = 20_000;
    for spec in placed() {
        let model = Model::of_spec(&spec).unwrap();
        let games: Vec<Vec<String>> =
            (0..GAMES).map(|seed| spec.randomizer(seed as u64).take(8).collect()).collect();
        for item in spec.names().items() {
            for n in 1..=8 {
                let first =
                    |game: &&Vec<String>| game.iter().position(|x| x == item) == Some(n - 1);
                let chance = exact(&model, &format!("P(wait({item}) = {n})"));
                assert_plausible(games.iter().filter(first).count(), GAMES, chance);

                let count = |game: &&Vec<String>| game.iter().filter(|&x| x == item).count() == n;
                let chance = exact(&model, &format!("P(count({item}, 8) = {n})"));
                assert_plausible(games.iter().filter(count).count(), GAMES, chance);
            }
        }
    }
}

#[test]
fn shortcuts_give_the_answers_of_the_plain_chain() {
    for draws in [0, 1, 4] {
        placed().into_par_iter().for_each(|spec| {
            let case = Case { player: after(&spec, draws), spec, drop: None };
            assert_eq!(compare_shortcuts(&case), case.questions().len(), "{case}");
        });
    }
}

#[test]
fn a_save_goes_on_with_the_same_draws() {
    for spec in placed() {
        for player in (0..20).map(|draws| after(&spec, draws)) {
            let (resumed, changes) = spec.resume(&stored(&player)).unwrap();
            assert_eq!(changes, [], "{}", spec.text());
            assert!(resumed.take(50).eq(player.take(50)), "{}", spec.text());
        }
    }
}

#[test]
fn a_save_survives_an_edit_and_comes_back_whole() {
    // Any of the prizes may be gone, which would otherwise be refused as a hidden rename.
    let spec = |text: &str| spec(&format!("retired = ['a', 'b', 'c']\n{text}"));
    for (kind, text, _) in examples() {
        let old = spec(&text);
        for (_, edit, _) in examples().filter(|other| other.0 == kind && other.1 != text) {
            for player in (0..12).map(|draws| after(&old, draws)) {
                let (mut edited, changes) = spec(&edit).resume(&stored(&player)).unwrap();
                assert_ne!(changes, [], "{text}has the fingerprint of\n{edit}");
                let (back, _) = old.resume(&stored(&edited)).unwrap();
                assert!(back.take(50).eq(player.take(50)), "{text}through\n{edit}");
                for _ in 0..20 {
                    assert!(edited.odds()[edited.draw_index()] > 0.0);
                }
            }
        }
    }
}

#[test]
fn a_save_follows_a_rename() {
    for (_, text, _) in examples() {
        let old = spec(&text);
        let renamed = text.replace("'a'", "'a2'").replace(" a = ", " a2 = ");
        let new = spec(&format!("catalog.a2.was = ['a']\n{renamed}"));
        for player in (0..12).map(|draws| after(&old, draws)) {
            let (resumed, _) = new.resume(&stored(&player)).unwrap();
            let [before, now] = [&player, &resumed].map(Model::from_now);
            for n in 1..6 {
                let chance = exact(&before, &format!("P(wait(a, 2) = {n})"));
                assert_answer(&now, &format!("P(wait(a2, 2) = {n})"), chance);
            }
        }
    }
}

#[test]
fn an_excluded_item_never_comes_and_can_be_let_back() {
    for (_, text, _) in examples() {
        let spec = spec(&text);
        let mut accepted = 0;
        // A fallback comes when nothing else can, excluded or not.
        for item in spec.names().items().iter().filter(|&item| spec.json()["fallback"] != *item) {
            for before in (0..6).map(|draws| after(&spec, draws)) {
                let mut player = before.clone();
                if spec.set_excluded(&mut player, item, true).is_ok() {
                    accepted += 1;
                    assert!(
                        !player.clone().take(500).any(|draw| draw == *item),
                        "{item} of {text}"
                    );
                    assert_answer(
                        &Model::from_now(&player),
                        &format!("max(count({item}, 9))"),
                        0.0,
                    );
                    spec.set_excluded(&mut player, item, false).unwrap();
                }
                assert!(player.take(50).eq(before.take(50)), "{item} of {text}");
            }
        }
        assert!(accepted > 0, "nothing can be excluded from {text}");
    }
}

#[test]
fn every_number_can_be_varied() {
    fn numbers(value: &serde_json::Value) -> usize {
        match value {
            serde_json::Value::Array(list) => list.iter().map(numbers).sum(),
            serde_json::Value::Object(map) => map.values().map(numbers).sum(),
            serde_json::Value::String(text) => text.parse::<fairdraw::Ratio>().is_ok().into(),
            other => other.is_number().into(),
        }
    }
    for spec in placed() {
        let knobs = spec.knobs();
        assert_eq!(knobs.len(), numbers(&spec.json()), "{}", spec.text());
        let texts: Vec<String> = knobs.iter().map(|knob| knob.format(knob.value, 11)).collect();
        let odds =
            [&spec, &spec.with(&knobs, &texts).unwrap()].map(|spec| spec.randomizer(0).odds());
        assert!(
            odds[0].iter().zip(&odds[1]).all(|(&a, &b)| is_close(a, b, 1e-9)),
            "{}",
            spec.text()
        );
    }
}

#[test]
fn the_examples_use_every_key_of_the_schema_and_the_manual_has_the_kind() {
    let schema = fairdraw_spec::json_schema();
    let tables = schema["definitions"]["TableSpec"]["anyOf"].as_array().unwrap();
    let manual = std::fs::read_to_string("docs/specs.md").unwrap();
    for &(kind, _) in KINDS {
        let table =
            tables.iter().find(|table| table["properties"]["kind"]["const"] == kind).unwrap();
        assert!(table["description"].is_string(), "the keys of {kind} have no comment");
        for key in table["properties"].as_object().unwrap().keys() {
            let mut own = examples().filter(|example| example.0 == kind);
            let is_used = own.any(|(_, text, _)| spec(&text).json().get(key).is_some());
            assert!(is_used, "no example of {kind} has the key {key}");
        }
        assert!(manual.contains(&format!("### `{kind}`")), "docs/specs.md lacks {kind}");
    }
}

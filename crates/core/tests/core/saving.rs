use crate::every_table;
use fairdraw::*;
use serde_json::{Value, json};

fn through_json(save: &Save) -> Save {
    serde_json::from_str(&serde_json::to_string(save).unwrap()).unwrap()
}

fn texts(changes: Vec<Change>) -> String {
    changes.iter().map(Change::to_string).collect::<Vec<_>>().join("; ")
}

fn bag(items: &str) -> Randomizer<Bag<char>> {
    Randomizer::new(Bag::of(items.chars()).unwrap(), 1)
}

fn pity(certain: u64) -> Randomizer<Pity<&'static str>> {
    let prize = Tier { certain: Some(certain), ..Tier::new("prize", Ratio::ZERO) };
    Randomizer::new(Pity::new([prize], "junk").unwrap(), 1)
}

#[test]
fn a_save_at_any_point_goes_on_as_if_never_made() {
    for table in every_table() {
        let mut game = Randomizer::new(table, u64::MAX);
        for _ in 0..40 {
            let mut loaded = game.sibling(0);
            assert_eq!(loaded.load(&through_json(&game.save())), Ok(vec![]));
            assert!(loaded.take(120).eq(game.clone().take(120)));
            game.draw();
        }
    }
}

#[test]
fn a_save_holds_no_number_that_javascript_would_round() {
    fn check(value: &Value) {
        match value {
            Value::Number(number) => assert!(number.as_f64().unwrap().abs() < 9e15),
            Value::Array(list) => list.iter().for_each(check),
            Value::Object(map) => map.values().for_each(check),
            _ => {}
        }
    }
    for table in every_table() {
        check(&json!(Randomizer::new(table, u64::MAX).save()));
    }
}

#[test]
fn an_edited_bag_keeps_what_was_drawn() {
    let mut old =
        (0..).map(|seed| bag("ABC").sibling(seed)).find(|game| *game.peek(1)[0] == 'A').unwrap();
    old.draw();
    let mut new = bag("DCA");
    let changes = texts(new.load(&old.save()).unwrap());
    assert_eq!(new.odds(), [0.5, 0.5, 0.0]);
    assert!(changes.contains("\"D\" is new") && changes.contains("\"B\" is gone"), "{changes}");
}

#[test]
fn a_count_past_a_lowered_cap_is_due_at_once() {
    let (mut old, mut new) = (pity(90), pity(80));
    old.nth(84);
    assert!(texts(new.load(&old.save()).unwrap()).contains("85 misses, past its cap"));
    assert_eq!(*new.draw(), "prize");
}

#[test]
fn any_save_loads_into_any_table_of_its_kind_and_plays_on() {
    for (from, to) in every_table()
        .into_iter()
        .flat_map(|from| every_table().into_iter().map(move |to| (from.clone(), to)))
    {
        let (mut old, mut new) = (Randomizer::new(from, 1), Randomizer::new(to, 2));
        old.nth(10);
        let [old_kind, new_kind] =
            [&old, &new].map(|game| json!(game.save())["tables"]["main"]["kind"].take());
        let same_kind = old_kind == new_kind;
        let is_stateless = old_kind == "weighted";
        let shares_a_name = old.items().iter().any(|item| new.items().contains(item));
        let loads = new.load(&old.save()).is_ok();
        assert!(
            loads == (same_kind || is_stateless) || (same_kind && !shares_a_name),
            "{old_kind} {new_kind}"
        );
        for _ in 0..50 {
            assert!(new.odds()[new.draw_index()] > 0.0);
        }
    }
}

#[test]
fn a_bad_save_is_refused_and_changes_nothing() {
    let mut game = bag("ABC");
    game.draw();
    let before = game.save();
    let good = json!(game.save());
    let mut error = |edit: &dyn Fn(&mut Value)| {
        let mut save = good.clone();
        edit(&mut save);
        let loaded = serde_json::from_value(save).map_err(|e| e.to_string());
        loaded.and_then(|save| game.load(&save).map_err(|e| e.to_string())).unwrap_err()
    };
    assert!(
        error(&|save| save["tables"]["main"]["counters"]["A"] = json!(7))
            .contains("edited or damaged")
    );
    assert!(error(&|save| save["format"] = json!(3)).contains("format 3"));
    assert!(error(&|save| save["dice"] = json!("00")).contains("82 hexadecimal digits"));
    assert!(error(&|save| *save = json!(pity(9).save())).contains("of kind \"pity\""));
    assert!(serde_json::from_str::<Save>(&good.to_string()[..90]).unwrap_err().is_eof());
    assert_eq!(game.save(), before);
}

#[test]
fn counters_are_read_and_set_by_name() {
    let mut game = pity(90);
    game.set_counter(MAIN, "prize", 89).unwrap();
    assert!(
        game.set_counter(MAIN, "prize", -1).is_err() && game.set_counter(MAIN, "junk", 1).is_err()
    );
    assert_eq!((game.counter(MAIN, "prize"), game.odds()), (Some(89), vec![1.0, 0.0]));

    let mut game = bag("AAB");
    game.set_counter(MAIN, "A", 2).unwrap();
    assert!(game.set_counter(MAIN, "B", 2).is_err());
    assert_eq!(*game.draw(), 'B');
}

#[test]
fn a_stored_randomizer_is_read_into_the_rule_of_the_day() {
    macro_rules! definition {
        ($name:ident, $rule:ty, $make:expr) => {
            struct $name;
            impl Definition for $name {
                type Rule = $rule;

                fn rule() -> std::sync::Arc<$rule> {
                    $make.rule().clone()
                }
            }
        };
    }
    definition!(Released, Pity<&'static str>, pity(90));
    definition!(Patched, Pity<&'static str>, pity(80));
    definition!(Unrelated, Bag<char>, bag("ABC"));

    let mut old = Stored::<Released>::new(1);
    old.nth(84);
    let mut new: Stored<Patched> = serde_json::from_value(json!(old)).unwrap();
    assert!(new.changes().iter().any(|change| change.kind == ChangeKind::Due));
    assert_eq!(*new.draw(), "prize");
    let refusal = serde_json::from_value::<Stored<Unrelated>>(json!(old)).unwrap_err();
    assert!(refusal.to_string().contains("of kind \"pity\""), "{refusal}");
}

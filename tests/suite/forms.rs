//! A spec as forms and grids, and what editing those does to its text.

use crate::*;
use fairdraw_spec::form::{edited, place_label, sections};
use serde_json::{Value, json};

fn after(text: &str, edit: Value) -> String {
    edited(text, &serde_json::from_value(edit).unwrap()).unwrap()
}

fn cell(path: &[&str], row: usize, key: &str, text: &str) -> Value {
    json!({ "edit": "setCell", "path": path, "row": row, "key": key, "text": text })
}

fn example(name: &str) -> String {
    std::fs::read_to_string(format!("specs/{name}.toml")).unwrap()
}

#[test]
fn typing_a_cell_again_as_it_is_changes_no_draw_and_loses_no_comment() {
    let comments = |text: &str| {
        Vec::from_iter(text.lines().filter_map(|line| Some(line.split_once("# ")?.1.to_owned())))
    };
    let mut cells = 0;
    for name in shell("cd specs; ls *.toml").out.lines() {
        let text = example(name.trim_end_matches(".toml"));
        let old = Spec::parse(&text).unwrap();
        for section in sections(&text).unwrap() {
            let path = Vec::from_iter(section.path.iter().map(String::as_str));
            for (place, row) in section.rows.iter().enumerate().take(6) {
                for (column, shown) in section.columns.iter().zip(row) {
                    let new = after(&text, cell(&path, place, column.key, shown));
                    let spec = Spec::parse(&new).unwrap_or_else(|error| panic!("{error}\n{new}"));
                    assert_eq!(spec.randomizer(1).save(), old.randomizer(1).save(), "{new}");
                    assert_eq!(comments(&new), comments(&text));
                    cells += 1;
                }
            }
        }
    }
    assert!(cells > 500);
}

#[test]
fn an_edit_changes_only_its_own_part_of_the_text() {
    let banner = example("banner");
    assert_eq!(
        after(&banner, cell(&[], 0, "certain", "80")),
        banner.replace("certain = 90", "certain = 80")
    );
    assert_eq!(after(&banner, cell(&[], 0, "ramp.step", "7%")), banner.replace("\"6%\"", "\"7%\""));
    let boss = example("boss");
    let junk = ["tables", "gear"];
    assert_eq!(
        after(&boss, cell(&junk, 0, "name", "old boot")),
        boss.replace("junk =", "\"old boot\" =")
    );
    let ranged = "junk = { weight = 900, quantity = [1, 3] }";
    for typed in ["1 to 3", "1-3"] {
        assert_eq!(
            after(&boss, cell(&junk, 0, "quantity", typed)),
            boss.replace("junk = 900", ranged)
        );
    }
    let added = after(&boss, json!({ "edit": "addRow", "path": junk }));
    assert_eq!(added, format!("{boss}\"item 4\" = 1\n"));
    assert_eq!(after(&added, json!({ "edit": "removeRow", "path": junk, "row": 3 })), boss);
}

#[test]
fn rows_sections_and_promises_can_be_added_to_any_example() {
    for name in ["banner", "wolf", "game", "whack", "no-repeat", "two-banners"] {
        let mut text = example(name);
        for edit in [
            json!({ "edit": "addSection", "kind": "weighted", "name": "relics" }),
            json!({ "edit": "addSection", "kind": "pity", "name": "relics 1" }),
            json!({ "edit": "addSection", "kind": "drop", "name": "cave troll" }),
            json!({ "edit": "addRow", "path": ["inputs"] }),
            json!({ "edit": "addRow", "path": ["promises"], "name": "rate('relics 2') <= 100%" }),
            json!({ "edit": "setKind", "path": ["tables", "relics"], "kind": "history" }),
            json!({ "edit": "removeSection", "path": ["drops", "cave troll"] }),
        ] {
            text = after(&text, edit);
            Spec::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        }
        assert!(text.contains(example(name).lines().next().unwrap()), "{text}");
    }
}

#[test]
fn what_describes_an_item_follows_its_row() {
    let wolf = ["drops", "wolf"];
    let renamed = after(&example("wolf"), cell(&["tables", "gear"], 1, "name", "torc"));
    assert_eq!(Spec::parse(&renamed).unwrap().label("torc").unwrap(), "Spiked collar");
    let renamed = after(&example("wolf"), cell(&wolf, 3, "name", "kit"));
    assert_has(&renamed, "[tables.kit]");
    let removed = after(
        &example("wolf"),
        json!({ "edit": "removeRow", "path": ["tables", "gear"], "row": 1 }),
    );
    assert!(Spec::parse(&removed).is_ok() && !removed.contains("collar"));
    let twice = serde_json::from_value(cell(&wolf, 0, "name", "hide")).unwrap();
    assert_has(&edited(&example("wolf"), &twice).unwrap_err().message, "already a row");
}

#[test]
fn numbers_have_names_that_a_designer_would_give_them() {
    let labels = |name: &str| Vec::from_iter(spec(name).knobs().into_iter().map(|knob| knob.label));
    assert_eq!(
        labels("banner.toml")[..4],
        ["5: chance", "5: rises from try", "5: rise on each try", "5: certain by try"]
    );
    for label in ["gear in boss: times", "gold in boss: quantity, most", "junk in gear: weight"] {
        assert!(labels("boss.toml").iter().any(|own| own == label), "{:?}", labels("boss.toml"));
    }
    assert!(labels("levels.toml").iter().any(|own| own == "slots, rows"));
}

#[test]
fn missing_quotes_are_shown_with_what_to_type() {
    let refused = |items: &str| refusal(&format!("kind = 'weighted'\nitems = {{ {items} }}"));
    assert_has(
        &refused("Gold Coin = 50%"),
        "2:11: a name with spaces or signs goes in quotes: write \"Gold Coin\"",
    );
    assert_has(&refused("gold = 50%, junk = 'rest'"), "goes in quotes: write \"50%\"");
    assert_has(&refused("gold = 1/52"), "write \"1/52\"");
    assert_has(&refusal("kind = weighted"), "write \"weighted\"");
}

#[test]
fn a_sheets_question_lists_its_answers() {
    let sheet = b"item,chance\nfang,30%\nhide,40%";
    let doubt = Spec::from_bytes("wolf.csv", sheet).unwrap_err().doubt.unwrap();
    assert_has(&doubt.problem, "total 70%");
    assert_eq!(doubt.choices.len(), 3);
    for choice in doubt.choices {
        let options =
            fairdraw_spec::ReadOptions::from_pairs([(choice.key, &choice.value[..])]).unwrap();
        assert!(Spec::from_bytes_with("wolf.csv", sheet, &options).is_ok(), "{choice}");
    }
}

#[test]
fn promises_and_formulas_follow_a_new_name() {
    let text = "promises = ['P(count(5, 5) > 5) <= 5%', 'mean(collect(5 * 5 | b)) >= 5']\n\
                kind = 'weighted'\nitems = { 5 = 1, b = 9 }\n";
    let renamed = after(text, cell(&[], 0, "name", "gold bar"));
    let promises = Spec::parse(&renamed).unwrap().promises().to_vec();
    assert_eq!(promises[0].0, "P(count('gold bar', 5) > 5) <= 5%");
    assert_eq!(promises[1].0, "mean(collect(5 * 'gold bar' | b)) >= 5");

    let game = example("game");
    let renamed = after(&game, cell(&["inputs"], 1, "name", "find"));
    assert!(Spec::parse(&renamed).is_ok() && renamed.contains("40 + find / 2"), "{renamed}");
    let promised = game.replace("each drop: min", "dragon: min");
    let renamed = after(&promised, json!({ "edit": "renameDrop", "old": "dragon", "new": "wyrm" }));
    assert!(Spec::parse(&renamed).is_ok() && renamed.contains("wyrm: min"), "{renamed}");
}

#[test]
fn pasted_cells_fill_the_grid_from_where_they_are_pasted() {
    let paste = json!({ "edit": "paste", "path": [], "row": 1, "key": "name", "text": "axe\t3\r\nbow\t2\r\n" });
    let pasted = after("kind = 'weighted'\nitems = { coins = 70, sword = 5 }\n", paste);
    assert_has(&pasted, "coins = 70, axe = 3, bow = 2");
}

#[test]
fn a_table_of_weights_takes_pity_and_keeps_its_chances() {
    let weights = "kind = 'weighted'\nitems = { coins = 70, potion = 25, sword = 5 }\n";
    let pity = after(weights, json!({ "edit": "setKind", "path": [], "kind": "pity" }));
    let ramped = after(&pity, cell(&[], 0, "ramp.from", "20"));
    assert!(Spec::parse(&ramped).is_ok(), "{ramped}");
    let rows = &sections(&ramped).unwrap()[0].rows;
    assert_eq!(rows[0][..4], ["sword", "5%", "20", "0%"]);
    assert_eq!(rows[1][..2], ["potion", "25%"]);
}

#[test]
fn a_fault_is_placed_in_the_words_of_the_forms() {
    let label = |text: &str| {
        let place = Spec::parse(text).unwrap_err().place.unwrap();
        place_label(text, place.line, place.column).unwrap()
    };
    let boss = example("boss");
    assert_eq!(
        label(&boss.replace("junk = 900", "junk = { weight = '1,000' }")),
        "junk in gear: weight"
    );
    assert_eq!(label(&format!("{boss}[tables.spare]\nkind = 'bag'\nitems = ['a']")), "spare");
    assert_eq!(label("promises = ['rate(b) = 1']\nkind = 'bag'\nitems = ['a']"), "promise 1");
}

#[test]
fn a_sheet_with_two_columns_of_numbers_asks_which_holds_the_weights() {
    let sheet = b"Item,Normal,Hard\nfang,30,1\nhide,40,2";
    let doubt = Spec::from_bytes("wolf.csv", sheet).unwrap_err().doubt.unwrap();
    assert_eq!(
        Vec::from_iter(doubt.choices.iter().map(|choice| &choice.value)),
        ["Normal", "Hard"]
    );
}

//! Logs that are not one draw a row: tallies, kill counts, drops, and what `draw` prints.

use crate::*;
use serde_json::{Value, json};

const FAULTS: &str = "corpus/faults/logs";

/// `spec` is a file beside the logs, if it has an ending.
fn audit_fault(spec: &str, log: &str) -> Value {
    let folder = if spec.contains('.') { format!("{FAULTS}/") } else { String::new() };
    json(&format!("audit {folder}{spec} {FAULTS}/{log}"))
}

fn run(spec: &str, log: &str, line: &str) -> Ran {
    folder(&[("spec.toml", spec), ("log", log)])(&format!("fairdraw {line}"))
}

fn audit(spec: &str, log: &str, options: &str) -> Value {
    let ran = run(spec, log, &format!("audit spec.toml log --json {options}"));
    serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{log}: {}", ran.err))
}

/// The verdict, the draws, and how much of each thing there was.
fn gist(audit: &Value) -> Value {
    let observed = audit["rates"]
        .as_array()
        .unwrap()
        .iter()
        .map(|rate| rate["observed"].as_f64().unwrap() as u64);
    json!([audit["verdict"], audit["draws"], Vec::from_iter(observed)])
}

const CLAM: &str = "kind = 'weighted'\nitems = { pearl = '5%', grit = '15%', nothing = 'rest' }";
const HILT: &str =
    "kind = 'weighted'\nblank = 'nothing'\nitems = { hilt = '1/500', nothing = 'rest' }";
const DIE: &str = "kind = 'weighted'\nitems = ['1', '2', '3', '4', '5', '6']";
const WOLF: &str = "[drops.wolf.rolls]\ngold = { chance = '50%', quantity = [2, 4] }\nhide = '40%'";

#[test]
fn a_tally_is_audited_however_it_is_written() {
    let expected = json!(["inconsistent", 200, [25, 30, 145]]);
    assert_eq!(gist(&audit_fault("clam.toml", "tally.csv")), expected);
    for log in [
        "pearl,25\ngrit,30\nnothing,145",
        "My clams\n\nItem;Times seen;Rate\nPearl;25;12,5%\ngrit;30;15%\nnothing;145;72,5%\nTotal;200;",
        "count\titem\n145\tnothing\n30\tgrit\n25\tpearl",
        "pearl: 25\ngrit: 30\nnothing: 145",
        "pearl x25\ngrit x30\nnothing x145",
        "     25 pearl\n     30 grit\n    145 nothing",
        "item      count\n-------   -----\npearl        25\ngrit         30\nnothing     145",
        "pearl,grit,nothing\n25,30,145",
        r#"{"pearl": 25, "grit": 30, "nothing": 145}"#,
        r#"[{"item": "pearl", "count": 25}, {"item": "grit", "count": 30}, {"item": "nothing", "count": 145}]"#,
    ] {
        let found = audit(CLAM, log, "");
        assert_eq!((gist(&found), &found["has_order"]), (expected.clone(), &json!(false)), "{log}");
    }

    let expected = json!(["inconsistent", 300, [35, 41, 42, 36, 34, 112]]);
    assert_eq!(gist(&audit_fault("d6", "die-tally.txt")), expected);
    assert_eq!(gist(&audit(DIE, "1,2,3,4,5,6\n35,41,42,36,34,112", "")), expected);
    assert_eq!(audit(DIE, "face,count\n1,3\n2,5\n3,4\n4,6\n5,2\n6,4", "")["draws"], 24);
}

#[test]
fn a_tally_may_give_its_tries_and_its_players() {
    for log in [
        "item,count\npearl,12\ntries,200",
        "item,count,tries\npearl,12,200",
        "pearl,tries\n5,80\n7,120",
    ] {
        let found = audit(CLAM, log, "");
        assert_eq!(gist(&found), json!(["consistent", 200, [12]]), "{log}");
        assert_eq!(found["items_untested"], json!(["grit", "nothing"]));
    }
    let players = "player,pearl,tries\nann,0,500\nbo,40,500\ncy,35,500";
    assert_has(
        &audit(CLAM, players, "")["summary"].to_string(),
        r#"In run \"ann\", pearl came 0 times"#,
    );
    assert_eq!(
        gist(&audit(WOLF, "gold,150\nhide,40\nkills,100", "")),
        json!(["consistent", 100, [150, 40]])
    );
    assert_eq!(audit(WOLF, "gold,300\nhide,40\nkills,100", "")["verdict"], "inconsistent");
}

#[test]
fn what_could_be_read_two_ways_is_asked_about() {
    for (spec, log, question) in [
        (DIE, "1 3\n2 5\n3 4\n4 6\n5 2\n6 4", "could each hold the draws"),
        (CLAM, "item,count\npearl,3\ngrit,9\npearl,7\ngrit,2", "--count none"),
        (CLAM, "item,count\npearl,3\ngrit,2.5\nnothing,40", "row 3: \"2.5\" is not a whole number"),
        (CLAM, "pearl,30\ntotal,20", "more than the 20 tries"),
        (CLAM, "pearl,tries\n1,20\n3,50\n4,90\n9,200", "may be running totals"),
        (WOLF, "item,count\ngold,150\nhide,40", "how many drops"),
        (HILT, "kc,drop\n112,hilt\n840,hilt\n300,hilt", "row 4: the count of tries goes back"),
        (HILT, "kc,drop\n999999999999,hilt", "use a tally instead"),
    ] {
        let ran = run(spec, log, "audit spec.toml log");
        assert_eq!(ran.status, 2, "{log}: {}", ran.out);
        assert_has(&ran.err, question);
    }
}

#[test]
fn successes_stand_for_the_misses_between_them() {
    let expected = json!(["consistent", 2210, [5]]);
    assert_eq!(gist(&audit_fault("hilt.toml", "kill-counts.csv")), expected);
    for log in [
        "kc,drop\n2210,hilt\n1490,hilt\n1105,hilt\n340,hilt\n112,hilt",
        "Kill count\n112\n340\n\"1,105\"\n\"1,490\"\n\"2,210\"",
        "item,pity\nhilt,112\nhilt,228\nhilt,765\nhilt,385\nhilt,720",
        "kills,drop\n112,hilt\n340,hilt\n1105,hilt\n1490,hilt\n2000,hilt\n2210,nothing",
    ] {
        assert_eq!(gist(&audit(HILT, log, "")), expected, "{log}");
    }
    assert_eq!(gist(&audit(HILT, "at,drop\n112,hilt\n340,hilt", "--tries at"))[1], 340);
    assert_eq!(
        audit(HILT, "kc,drop\n3,hilt\n9,hilt\n20,hilt\n31,hilt", "")["verdict"],
        "inconsistent"
    );
    assert_eq!(json(&format!("identify {FAULTS}/kill-counts.csv"))["draws"], 2210);

    let pity = "kind = 'pity'\notherwise = 'junk'\ntiers = [{ item = 'gem', chance = '1%', certain = 90 }]";
    assert_eq!(audit(pity, "pull,item\n90,gem\n180,gem", "")["verdict"], "consistent");
    assert_eq!(audit(pity, "pull,item\n90,gem\n181,gem", "")["impossible_count"], 1);
}

#[test]
fn a_drop_may_be_a_row_a_cell_or_several_rows() {
    assert_eq!(
        gist(&audit_fault("pack.toml", "counts-in-columns.csv")),
        json!(["consistent", 12, [47, 11, 2]])
    );
    let fit = json(&format!("fit {FAULTS}/counts-in-columns.csv"));
    assert_has(fit["spec"].as_str().unwrap(), "plain = 47 royal = 2 shiny = 11");
    let varied = "--vary tables.card.items.shiny";
    let fit =
        json(&format!("fit {FAULTS}/counts-in-columns.csv --spec {FAULTS}/pack.toml {varied}"));
    assert!(is_close(fit["values"][0]["value"].as_f64().unwrap(), 82.0 * 11.0 / 49.0, 0.01));

    let expected = audit(WOLF, "gold x3, hide\n\nhide\ngold x2\n", "");
    assert_eq!(gist(&expected), json!(["consistent", 4, [5, 2]]));
    for log in [
        "kill,gold,hide\n1,3,1\n2,,\n3,0,1\n4,2,",
        "kill,loot\n1,\"3 gold, hide\"\n2,\n3,Hide\n4,2x gold",
        "gold x3, hide\nnothing\n\nhide\ngold x2\n\n",
        "kill,item,quantity\n1,gold,3\n1,hide,1\n3,hide,1\n4,gold,2",
    ] {
        let found = audit(WOLF, log, "");
        assert_eq!(gist(&found), gist(&expected), "{log}");
        assert_eq!(found["log_likelihood"], expected["log_likelihood"]);
    }
    let chance: f64 = (0.5 / 3.0 * 0.4) * (0.5 * 0.6) * (0.5 * 0.4) * (0.5 / 3.0 * 0.6);
    assert!(is_close(expected["log_likelihood"].as_f64().unwrap(), chance.ln(), 1e-12));
}

#[test]
fn several_draws_may_share_a_row() {
    assert_eq!(audit_fault("d6", "two-dice-a-row.csv --column left --column right")["draws"], 60);
    assert_eq!(audit(DIE, "a,b\n1,2\n3,", "--column a --column b")["draws"], 3);
    assert_eq!(audit(DIE, "My rolls\n1 2 3 4 5 6\n6 5 4", "")["draws"], 9);
}

#[test]
fn identify_finds_the_draws_with_no_spec() {
    let aligned = json(&format!("identify {FAULTS}/aligned.txt"));
    assert_eq!(aligned["draws"], 12);
    assert_has(aligned["summary"][0].as_str().unwrap(), "looks like plain fair draws of 3 items");

    let loaded = json(&format!("identify {FAULTS}/loaded-ten-a-line.txt"));
    assert_eq!((&loaded["draws"], &loaded["looks_fair"]), (&json!(300), &json!(false)));
    assert_has(loaded["summary"][0].as_str().unwrap(), "6 came 115 times in 300");

    for restated in ["die-tally.txt", "tally.csv"] {
        let found = json(&format!("identify {FAULTS}/{restated}"));
        assert_eq!((&found["fits"], &found["looks_fair"]), (&json!(false), &json!(false)));
    }
    assert_eq!(json("identify 'oak elm ash yew fir'")["fits"], false);
}

#[test]
fn what_draw_prints_is_always_read_back() {
    let names = [
        "helm, horned",
        "helm",
        "horned",
        "#1 fan",
        "a;b",
        "tab\\there",
        "say \\\"hi\\\"",
        "\\\"helm\\\"",
        "=cmd",
        "[x]",
        "{y}",
        "gem x2",
        "gem",
        "2 gem",
        " gem",
        "-",
        "a|b",
        "Gem #2",
    ];
    let items = names.map(|name| format!("\"{name}\"")).join(", ");
    let table = format!("kind = 'weighted'\nitems = [{items}]\n");
    let drop = format!(
        "[drops.chest.rolls]\nloot = {{ times = [0, 3], quantity = [1, 2] }}\n[tables.loot]\n{table}"
    );
    let run = folder(&[("table.toml", &table), ("drop.toml", &drop)]);
    for spec in [
        "table.toml",
        "drop.toml",
        "specs/loot.csv",
        "specs/wolf.toml",
        "specs/crate.toml",
        "specs/boss.toml --drop boss",
    ] {
        let audits = ["--json", "", "--csv"].map(|style| {
            let ran = run(&format!(
                "fairdraw draw {spec} -n 600 --seed 1 {style} | fairdraw audit {spec} - --json"
            ));
            gist(
                &serde_json::from_str(&ran.out)
                    .unwrap_or_else(|_| panic!("{spec} {style}: {}", ran.err)),
            )
        });
        assert_eq!((&audits[0][0], &audits[0][1]), (&json!("consistent"), &json!(600)), "{spec}");
        assert_eq!([&audits[1], &audits[2]], [&audits[0]; 2], "{spec}");
    }
    let found = run("fairdraw draw specs/loot.csv -n 600 --seed 1 | fairdraw fit -").out;
    assert_has(&found, "\"helm, horned\" =");
}

#[test]
fn a_players_question_gets_one_sentence() {
    let unlucky = json("audit 1/512 --seen '0 of 900'");
    let sentence = format!(
        "unlucky, but nothing strange: {:.1}% of players",
        100.0 * (511f64 / 512.0).powi(900)
    );
    assert_eq!(unlucky["summary"].as_array().unwrap().len(), 1);
    assert_has(unlucky["summary"][0].as_str().unwrap(), &sentence);
    assert_eq!(json("audit 1/512 '0 in 900 kills'")["summary"], unlucky["summary"]);
    assert_has(
        &shell("fairdraw audit 1% --seen '127 of 5,508'").out,
        "too many to put down to luck",
    );
    assert_has(&shell("fairdraw audit d6 '3 1 4 1 5 2 6'").out, "so they look fair");
    assert_has(
        &shell("fairdraw audit specs/banner.toml --seen '2 of 90'").err,
        "say which item came",
    );
    assert_has(&shell("fairdraw audit 5% --seen '90 of 2'").err, "successes first");
    let fit = json("fit --seen '127 of 5508' --spec 2% --vary items.hit");
    assert!(is_close(fit["values"][0]["value"].as_f64().unwrap(), 127.0 / 5508.0, 1e-3));
}

#[test]
fn a_face_is_a_number_however_it_is_typed() {
    let audit = json("audit d6 - < <(printf '%s\\n' item,count １,10 2,12 3,9 4,11 5,8 6,10)");
    assert_eq!(audit["draws"], 60);
    let slip = shell("echo 1 2 7 3 | fairdraw audit d6 -").err;
    assert_has(&slip, "\"7\" is not an item");
}

const CHANCE: &str = "kind = 'weighted'\nitems = { hit = '1/512', miss = 'rest' }";

#[test]
fn a_bare_chance_counts_only_the_successes() {
    for (log, options, draws, hits) in [
        ("kills,drops\n2000,40", "", 2000, 40),
        ("tries,successes\n5000,0", "", 5000, 0),
        ("kills,hilts\n500,10\n320,12", "--count hilts", 820, 22),
        ("kc,drop\n300,nothing\n4000,nothing", "", 4000, 0),
        ("kc,drop\n312,hilt\n4000,nothing", "", 4000, 1),
        ("kc,drop\n5000,start\n5012,hilt\n5600,hilt", "", 600, 2),
        ("attempt,success\n1,no\n2,yes\n3,no", "", 3, 1),
        ("kill,dropped\n1,0\n2,0\n3,1\n4,0", "", 4, 1),
    ] {
        let found = gist(&audit(CHANCE, log, options));
        assert_eq!([&found[1], &found[2][0]], [draws, hits], "{log}");
    }
    for (log, question) in [
        ("kills,hilts\n500,10\n320,12", "--count \"hilts\""),
        ("kc,drop\n10,bones\n50,coins\n300,hilt", "say which is the success"),
        ("312\n840\n1500", "head their column kc"),
    ] {
        assert_has(&run(CHANCE, log, "audit spec.toml log").err, question);
    }
    let late = audit(CHANCE, "kc\n50012\n50130\n50290", "");
    assert_has(&late["summary"].to_string(), "If the count began before the log did");
    assert_has(&shell("fairdraw audit 1/5.000 '0 of 9'").err, "as 1/5000");
}

#[test]
fn rows_of_totals_are_not_data() {
    let players = "player,kills,hilt\nann,500,3\nbo,320,2\ncy,700,3\n";
    for last in ["", ",1520,8", "Overall,1520,8", "everyone,1520,8", "Average,506.7,2.7"] {
        assert_eq!(
            gist(&audit(HILT, &format!("{players}{last}"), "")),
            json!(["consistent", 1520, [8]]),
            "{last}"
        );
    }
    let kills = format!("gold,hide\n{}30,10", "3,1\n".repeat(10));
    assert_eq!(audit(WOLF, &kills, "")["draws"], 10);
    assert_eq!(audit(WOLF, "gold,hide\n2,\n,1\n2,1", "")["draws"], 3);
    assert_has(
        &run(WOLF, "gold: 150\nhide: 40\nTotal: 190", "audit spec.toml log").err,
        "how many drops",
    );
}

#[test]
fn counts_are_never_passed_over_in_silence() {
    assert_has(
        &run(DIE, "face,red,blue\n1,13,20\n2,14,21\n3,12,22", "audit spec.toml log").err,
        "--count \"red\"",
    );
    assert_eq!(audit(DIE, "1,2,3,4,5,6\n2,3,1,4,2,6", "")["draws"], 18);
    assert_eq!(audit(DIE, "Face;Count\n1;1.020\n2;980", "")["draws"], 2000);
    assert_eq!(
        audit(HILT, "Boss log, all year\nitem,count,kills\nhilt,4,2000\nnothing,1996,", "")["draws"],
        2000
    );

    let expected = json!(["consistent", 3, [9, 1]]);
    for (log, options) in [
        ("KillCount,item,Drop_Quantity\n7,gold,2\n7,hide,1\n8,gold,4\n9,gold,3", ""),
        ("KillCount,item,got\n7,gold,2\n7,hide,1\n8,gold,4\n9,gold,3", "--count got"),
        ("kill,gold,hide\n1,2,x\n2,4,\n3,3,", ""),
        (
            r#"{"boss": "wolf", "drops": [{"name": "gold", "quantity": 2}, {"name": "hide", "quantity": 1}]}
               {"boss": "wolf", "drops": [{"name": "gold", "quantity": 4}]}
               {"boss": "wolf", "drops": [{"name": "gold", "quantity": 3}]}"#,
            "",
        ),
    ] {
        assert_eq!(gist(&audit(WOLF, log, options)), expected, "{log}");
    }
    let rarities = folder(&[("log", "rarity,pity\n4,9\n5,76\n4,10\n4,7")])(
        "fairdraw audit specs/banner.toml log",
    );
    assert_has(&rarities.err, "or from the last of the same item?");
}

#[test]
fn identify_asks_rather_than_misreads() {
    let dice = format!("a,b,c,d,e\n{}", "3,1,5,6,4\n1,1,4,4,3\n2,6,3,5,5\n".repeat(5));
    assert_has(&run(DIE, &dice, "identify log").err, "could each hold the draws");
    assert_has(
        &run(DIE, "gold,hide\n800,\n750,1\n900,", "identify log").err,
        "audit it against its spec",
    );
    let triangle =
        Vec::from_iter((2..=12).map(|sum: i32| format!("{sum},{}", 5 * (6 - (sum - 7).abs()))));
    assert_has(
        &run(DIE, &format!("sum,count\n{}", triangle.join("\n")), "identify log").out,
        "comes from 2d6",
    );
}

#[test]
fn kill_counts_alone_are_successes_however_lucky() {
    assert_eq!(audit(HILT, "kc\n13\n33\n34\n35\n55", "")["draws"], 55);
}

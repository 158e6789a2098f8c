//! Reading logs.

use crate::*;

fn audit(text: &str, options: &str) -> Ran {
    folder(&[("log", text)])(&format!("fairdraw audit nes log --json {options}"))
}

fn figures(text: &str, options: &str) -> [serde_json::Value; 3] {
    let ran = audit(text, options);
    let audit: serde_json::Value =
        serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{text}: {}", ran.err));
    ["draws", "runs", "log_likelihood"].map(|key| audit[key].clone())
}

#[test]
fn every_format_gives_the_same_log() {
    let expected = figures("J\nT\nT\nZ\nI\n", "");
    assert_eq!(expected[..2], [5, 1]);
    for (text, options) in [
        ("JTTZI", ""),
        ("jtt\nzi\n", ""),
        ("J T T Z I # my game", ""),
        ("J,T,T,Z,I", ""),
        ("# my \"game\", first\n\npiece\nJ\nT # again\nT\nZ\nI", ""),
        ("\u{feff}My games\r\n\r\nN;Piece\r\n1;J\r\n2; T\r\n;\r\n2;T\r\n4;Z\r\n5;I\r\n", ""),
        ("1\tJ\r2\tT\r3\tT\r4\tZ\r5\tI", ""),
        (",piece\n0,J\n1,T\n2,T\n3,Z\n4,I", ""),
        ("now,next\nJ,T\nT,T\nT,Z\nZ,I\nI,O", "--column NOW"),
        ("now,next\nO,J\nJ,T\nT,T\nT,Z\nZ,I", "--column 2"),
        ("mode,piece\nA,I\nB,O\nC,Z\nA,T\nA,T\nA,J", "--where 'mode=A|C' --reverse"),
        ("time,piece\n2024-01-04,I\n2024-01-03,Z\n2024-01-02,T\n2024-01-02,T\n2024-01-01,J", ""),
        ("day,piece\n02/01/2024,I\n01/31/2024,Z\n01/30/2024,T\n01/30/2024,T\n12/31/2023,J", ""),
        ("day,piece\n01.02.2024,I\n31.01.2024,Z\n30.01.2024,T\n30.01.2024,T\n31.12.2023,J", ""),
        ("day,piece\n05/01/2024,J\n04/02/2024,T\n03/03/2024,T\n02/04/2024,Z\n01/05/2024,I", ""),
        ("day,piece\n02/01/24,I\n01/31/24,Z\n01/30/24,T\n01/30/24,T\n12/31/23,J", ""),
        ("at,piece\n1700000090,I\n1700000070,Z\n1700000050,T\n1700000030,T\n1700000010,J", ""),
        ("game,piece\n1,J\n1,T\n2,T\n2,Z\n2,I", "--by none"),
        ("run,piece\n1,J\n2,T\n3,T\n4,Z\n5,I", ""),
        ("[\"J\", \"T\", \"T\", \"Z\", \"I\"]", ""),
        (
            r#"{"tags": ["x"], "data": {"list": [{"p": {"id": "J"}}, {"p": {"id": "T"}}, {"p": {"id": "T"}}, {"p": {"id": "Z"}}, {"p": {"id": "I"}}]}}"#,
            "",
        ),
        (
            "{\"p\":\"J\"}\n{\"p\":\"T\"}\n\n{\"p\":\"T\",\"x\":1}\n{\"p\":\"Z\"}\n{\"p\":\"I\"}\n",
            "",
        ),
    ] {
        assert_eq!(figures(text, options), expected, "{text}");
    }
    assert_eq!(json("audit nes JTTZI")["log_likelihood"], expected[2]);
    assert_eq!(json("audit nes - < <(echo JTTZI)")["log_likelihood"], expected[2]);
}

#[test]
fn runs_may_be_interleaved_or_nested() {
    let expected = figures("game,piece\na,J\na,T\na,Z\nb,I\nb,S", "--by game");
    assert_eq!(expected[..2], [5, 2]);
    assert_eq!(figures("game,piece\na,J\nb,I\na,T\nb,S\na,Z", "--by game"), expected);
    assert_eq!(figures(r#"[["J", "T", "Z"], ["I", "S"]]"#, ""), expected);
}

#[test]
fn no_row_is_dropped_in_silence() {
    for (text, options, expected) in [
        ("n,piece\n1,I\n\n2,Q\n3,T\n", "", "row 4: \"Q\" is not an item"),
        ("n,piece\n1,Q\n2,I\n3,T\n", "", "row 2: \"Q\" is not an item"),
        ("Q\nI\nT\n", "", "row 1: \"Q\" is not an item"),
        ("n,piece\n1,I\n2,\n3,T\n", "", "row 3: the draw is missing"),
        ("IJLOSXZIJL", "", "draw 6: \"X\""),
        ("now,next\nJ,T\nT,T\n", "", "\"now\", \"next\" could each hold the draws"),
        ("n,piece\n1,I\n", "--column peice", "did you mean \"piece\"?"),
        ("n,piece\n1,I\n", "--where n=2", "there are no draws"),
        ("", "", "there are no draws"),
        ("[\"I\", ", "", "this JSON cannot be read"),
    ] {
        let ran = audit(text, options);
        assert_eq!(ran.status, 2, "{text}");
        assert_has(&ran.err, expected);
    }
}

#[test]
fn runs_and_their_order_are_found_unaided() {
    let audit = |spec: &str, log: &str| {
        let found = json(&format!("audit {spec} corpus/faults/logs/{log}"));
        (found["verdict"] == "consistent", found["runs"].as_u64().unwrap())
    };
    let weather = "corpus/faults/logs/weather.toml";
    let pity = "corpus/faults/logs/short-pity.toml";
    assert_eq!(audit(weather, "newest-game-first.csv"), (true, 6));
    assert_eq!(audit(weather, "newest-first.xlsx"), (true, 1));
    assert_eq!(audit(pity, "pull-export.json"), (true, 2));
    assert_eq!(audit(pity, "pull-export.json --where uigf_gacha_type=301"), (true, 1));
    assert_eq!(audit("7-bag", "hash-player.csv"), (false, 2));
    assert_eq!(json("audit d6 corpus/faults/logs/chat.txt")["draws"], 90);
}

#[test]
fn a_key_that_some_records_lack_shifts_nothing() {
    let pull = |piece, banner: &str| format!(r#"{{"piece": "{piece}"{banner}}}"#);
    let kept = r#", "banner": 1"#;
    let pulls = [pull("O", ""), pull("J", kept), pull("S", ""), pull("T", kept)];
    let export = format!(r#"[{{"list": [{}]}}]"#, pulls.join(", "));
    assert_eq!(figures(&export, "--where banner=1"), figures("JT", ""));
}

#[test]
fn identify_claims_no_more_than_the_log_shows() {
    let die = shell("fairdraw identify corpus/faults/logs/never-a-one.txt").out;
    assert_has(&die, "It holds only 2, 3, 4, 5 and 6.");
    assert_eq!(json("audit d6 corpus/faults/logs/never-a-one.txt")["verdict"], "inconsistent");

    let one_bagful = json("identify - < <(printf '%s\\n' name a b c d e f g h i j k l)");
    assert!(!one_bagful["candidates"].to_string().contains("bag"));

    let run = folder(&[(
        "bag.toml",
        "kind = 'bag'\nitems = ['I', 'J', 'L', 'O', 'S', 'T', 'Z']\ncopies = 3",
    )]);
    let found = run("fairdraw draw bag.toml -n 2100 --seed 1 | fairdraw identify -").out;
    assert_has(&found, "comes from fitted bag of 21");
}

#[test]
fn a_simulated_audit_looks_all_through_the_log() {
    let tgm3 = spec("tgm3");
    let log = |honest_games: u64| {
        let mut text = String::from("game,piece\n");
        for game in 0..5000 {
            for piece in tgm3.randomizer(game).take(10) {
                text += &format!("{game},{}\n", if game < honest_games { &piece } else { "I" });
            }
        }
        folder(&[("log.csv", &text)])("fairdraw audit tgm3 log.csv --fresh").out
    };
    assert_has(&log(1000), "Inconsistent");
    assert_has(
        &log(5000),
        "Consistent in part: of these 50,000 draws in 5,000 runs, 10,000 were tested",
    );
}

//! The examples in the docs. Rust examples run as doctests of `fairdraw-analysis`.

use crate::*;

/// The fenced blocks of one language in every page, with each page's name.
fn blocks(language: &str) -> Vec<(String, String)> {
    let pages = shell("ls README.md docs/*.md").out;
    let of_page = |page: &str| {
        let text = std::fs::read_to_string(page).unwrap();
        let fenced = text
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
        fenced.map(|block| (page.to_owned(), block.to_owned())).collect::<Vec<_>>()
    };
    pages.lines().flat_map(of_page).collect()
}

#[test]
fn every_spec_shown_loads() {
    let specs = blocks("toml");
    assert!(specs.len() > 8);
    for (page, text) in specs {
        Spec::named(&page, &text).unwrap_or_else(|error| panic!("{error}"));
    }
}

/// Each `$` line is run, and must print the lines below it in order. `...` stands for any text.
fn run_sessions(need_real_logs: bool) {
    let sessions = blocks("console")
        .into_iter()
        .filter(|(_, session)| session.contains("nes-games.csv") == need_real_logs);
    let logs = std::path::absolute("../shared/logs/nes-games.csv").unwrap();
    for (page, session) in sessions {
        let run = folder(&[]);
        run(&format!("ln -s '{}' .", logs.display()));
        for exchange in format!("\n{session}").split("\n$ ").skip(1) {
            let (command, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
            let ran = run(&format!("({command}) 2>&1"));
            let out = squeezed(&ran.out);
            let mut from = 0;
            assert!(ran.status < 2 || expected.starts_with("error"), "{page}: {command}: {out}");
            for part in expected.split("...").map(squeezed) {
                from += out[from..]
                    .find(&part)
                    .unwrap_or_else(|| panic!("{page}: {command}: no {part:?} in\n{}", ran.out))
                    + part.len();
            }
        }
    }
}

#[test]
fn every_command_shown_prints_what_is_shown() {
    run_sessions(false);
}

#[test]
#[ignore = "needs ../shared/logs"]
fn the_walk_through_of_real_games_is_true() {
    run_sessions(true);
}

/// In its tables, a column's head holds a question, and a row's second cell a spec.
#[test]
fn the_figures_for_choosing_a_mechanism_are_true() {
    let page = std::fs::read_to_string("docs/choosing.md").unwrap();
    let code = |cell: &str| cell.split('`').nth(1).unwrap().to_owned();
    let mut figures = 0;
    for table in page.split("\n\n").filter(|block| block.starts_with("| Mechanism")) {
        let rows = Vec::from_iter(table.lines().map(|line| Vec::from_iter(line.split(" | "))));
        for row in &rows[2..] {
            let model = model(&code(row[1]).replace("; ", "\n"));
            for (head, cell) in rows[0].iter().zip(row).skip(2) {
                let cell = cell.trim_end_matches(" |");
                let written = match exact(&model, &code(head)) {
                    f64::INFINITY => "no limit".into(),
                    chance if cell.ends_with('%') => format!("{:.1}%", 100.0 * chance),
                    count => count.to_string(),
                };
                assert_eq!(written, cell, "{head} of {}", row[0]);
                figures += 1;
            }
        }
    }
    assert!(figures > 40);
}

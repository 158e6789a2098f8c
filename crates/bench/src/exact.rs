//! Our side of `bench/exact_peers.py`: one line of JSON for each job.

use crate::{best_of, spec};
use fairdraw_analysis::Model;
use fairdraw_spec::Spec;

const DROUGHTS: [&str; 2] = ["mean(drought(I))", "P(drought(I) > 20)"];
const PLAN: &str = "wait(hero, 3, banner = 1) then wait(blade, banner = 2)";

/// A deck with the points of bridge.
fn cards() -> String {
    let values = "A.value = 4\nK.value = 3\nQ.value = 2\nJ.value = 1";
    format!("kind = 'bag'\nitems = {{ A = 4, K = 4, Q = 4, J = 4, low = 36 }}\n[catalog]\n{values}")
}

pub fn run() {
    let bag = |copies: u32| {
        format!("kind = 'bag'\nitems = ['I', 'J', 'L', 'O', 'S', 'T', 'Z']\ncopies = {copies}")
    };
    let jobs: [(&str, String, &[&str]); _] = [
        ("nes", spec("nes").text().into(), &DROUGHTS),
        ("tgm2", spec("tgm2").text().into(), &DROUGHTS),
        ("bag-42", bag(6), &DROUGHTS),
        ("bag-105", bag(15), &DROUGHTS),
        (
            "featured",
            spec("banner.toml").text().into(),
            &["mean(wait(featured, 7))", "P(wait(featured, 7) > 700)"],
        ),
        (
            "plan",
            spec("account.toml").text().into(),
            &[&format!("mean({PLAN})"), &format!("P({PLAN} > 400)")],
        ),
        ("30d6", "30d6".into(), &["P(worth() > 120)", "median(worth())"]),
        ("1000 rolls of d20", "d20".into(), &["P(worth(1000) > 10800)", "median(worth(1000))"]),
        ("4d6kh3", "4d6kh3".into(), &["P(worth() > 15)", "median(worth())"]),
        ("20d20kh5", "20d20kh5".into(), &["P(worth() > 90)", "median(worth())"]),
        (
            "lands",
            "kind = 'bag'\nitems = { land = 24, spell = 36 }".into(),
            &["P(count(land, 7) > 2)"],
        ),
        ("hand", cards(), &["P(worth(13) > 15)", "median(worth(13))"]),
    ];
    for (job, text, questions) in jobs {
        let mut values = Vec::new();
        let seconds = best_of(9, || {
            let model = Model::of_spec(&Spec::parse(&text).unwrap()).unwrap();
            values = questions.iter().map(|question| model.ask(question).unwrap().value).collect();
        });
        print(job, seconds, &values);
    }
    // The constant of a PRD is its chance on the first try.
    let mut constant = 0.0;
    let seconds = best_of(9, || {
        constant = Spec::parse("kind = 'prd'\nchance = '0.1%'").unwrap().randomizer(0).odds()[0];
    });
    print("prd", seconds, &[Some(constant)]);
}

fn print(job: &str, seconds: f64, values: &[Option<f64>]) {
    println!("{}", serde_json::json!({ "job": job, "seconds": seconds, "values": values }));
}

//! Our side of `bench/exact_peers.py`: one line of JSON for each job.

use crate::{best_of, spec};
use fairdraw_analysis::Model;
use fairdraw_spec::Spec;

const DROUGHTS: [&str; 2] = ["mean(drought(I))", "P(drought(I) > 20)"];

pub fn run() {
    let bag = |copies: u32| {
        format!("kind = 'bag'\nitems = ['I', 'J', 'L', 'O', 'S', 'T', 'Z']\ncopies = {copies}")
    };
    let jobs: [(&str, String, &[&str]); 6] = [
        ("nes", spec("nes").text().into(), &DROUGHTS),
        ("tgm2", spec("tgm2").text().into(), &DROUGHTS),
        ("merged-105", "kind = 'bag'\nitems = { I = 15, other = 90 }".into(), &DROUGHTS),
        ("bag-42", bag(6), &DROUGHTS),
        ("bag-105", bag(15), &DROUGHTS),
        (
            "featured",
            spec("banner.toml").text().into(),
            &["mean(wait(featured, 7))", "P(wait(featured, 7) > 700)"],
        ),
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

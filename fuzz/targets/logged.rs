//! The rules that logs are read for.

use fairdraw_analysis::Model;
use fairdraw_analysis::log::{Expect, Log, LogOptions};
use fairdraw_spec::Spec;
use std::sync::LazyLock;

fn model(spec: Result<Spec, fairdraw_spec::Error>) -> (Model, Expect) {
    let model = Model::of_spec(&spec.unwrap()).unwrap();
    let expect = Expect::of(&[&model]);
    (model, expect)
}

const DROP: &str = "blank = 'nothing'
inputs.luck = { default = 0, min = 0, max = 3 }
tables.gear = { kind = 'weighted', items = { sword = 1, nothing = 3 } }
drops.wolf.rolls = { gold = { quantity = [0, 3] }, 'a, b' = { chance = '20% + luck / 10' }, gear = 1 }";

static MODELS: LazyLock<[(Model, Expect); 2]> =
    LazyLock::new(|| [model(Spec::preset("nes")), model(Spec::parse(DROP))]);
static ANYTHING: LazyLock<Expect> = LazyLock::new(|| Expect::of(&[]));

/// The length of `bytes` picks the options and the rule, if any, so that each run reads once.
pub fn read(bytes: &[u8]) -> Option<(&'static Model, Log)> {
    let mut options = LogOptions::default();
    if bytes.len() % 2 == 1 {
        options.by = Some("game".into());
        options.filters = vec!["1=1|2".into()];
    }
    let rule = MODELS.get(bytes.len() % 3);
    let expect = rule.map_or(&*ANYTHING, |(_, expect)| expect);
    let log = Log::read("log", bytes, &options, expect).map_err(|error| error.to_string()).ok()?;
    Some((&rule?.0, log))
}

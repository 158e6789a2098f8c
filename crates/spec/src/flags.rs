//! How advice names an option. A page has controls where the command line has flags.

use std::collections::BTreeMap;
use std::sync::OnceLock;

static CONTROLS: OnceLock<BTreeMap<String, String>> = OnceLock::new();

/// Makes all advice from now on name these controls, each by its flag. Only the first call counts.
pub fn name_controls(controls: BTreeMap<String, String>) {
    _ = CONTROLS.set(controls);
}

/// What a user would type, such as `--by none`, or else the control that does the same.
///
/// A control stands for the whole of it, for all up to an `=`, or for the flag without its value.
pub fn flag(typed: &str) -> String {
    let Some(controls) = CONTROLS.get() else { return typed.into() };
    let stem = typed.split_inclusive('=').next().unwrap_or(typed);
    if let Some(control) = controls.get(stem) {
        return format!("“{control}”");
    }
    let with_value =
        typed.split_once(' ').and_then(|(name, value)| Some((controls.get(name)?, value)));
    with_value
        .map_or_else(|| typed.into(), |(control, value)| format!("“{control}” set to {value}"))
}

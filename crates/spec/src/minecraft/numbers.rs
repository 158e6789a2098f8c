//! The game's "number providers", as counts.

use super::{Cause, short};
use serde_json::Value;

/// The most tries of a binomial that are written out as dice.
const MAX_TRIES: i64 = 100;

/// A number that is always the same.
pub fn constant(provider: &Value) -> Result<f64, Cause> {
    let is_constant = provider["type"].as_str().map(short) == Some("constant");
    let number = if is_constant { &provider["value"] } else { provider };
    number.as_f64().ok_or_else(|| format!("{provider} is not a fixed number"))
}

/// The game rounds halves up.
fn rounded(provider: &Value) -> Result<i64, Cause> {
    Ok((constant(provider)? + 0.5).floor() as i64)
}

/// The ends of a constant, or of a uniform number.
pub fn ends(provider: &Value) -> Result<[f64; 2], Cause> {
    match provider["type"].as_str().map(short) {
        Some("uniform") | None if provider.is_object() => {
            let least = constant(&provider["min"])?;
            Ok([least, constant(&provider["max"])?.max(least)])
        }
        _ => constant(provider).map(|number| [number; 2]),
    }
}

/// A whole number, as an expression over dice.
pub fn whole(provider: &Value) -> Result<String, Cause> {
    if provider["type"].as_str().map(short) == Some("binomial") {
        return binomial(rounded(&provider["n"])?, constant(&provider["p"])?);
    }
    let [least, most] = ends(provider)?.map(|end| (end + 0.5).floor() as i32).map(i64::from);
    Ok(match (most - least + 1, least - 1) {
        (1, _) => least.to_string(),
        (sides, 0) => format!("d{sides}"),
        (sides, shift @ ..0) => format!("d{sides} - {}", -shift),
        (sides, shift) => format!("d{sides} + {shift}"),
    })
}

fn binomial(tries: i64, chance: f64) -> Result<String, Cause> {
    let thousandths = chance * 1000.0;
    if tries > MAX_TRIES || (thousandths - thousandths.round()).abs() > 1e-9 {
        return Err(format!("a binomial of {tries} tries at {chance} is too fine for dice"));
    }
    let each = format!("(d1000 <= {})", thousandths.round());
    Ok(if tries > 0 { vec![each; tries as usize].join(" + ") } else { "0".into() })
}

/// A plain number where it is one, as a spec's counts and weights are written.
pub fn as_key(expression: &str) -> Value {
    expression.parse::<i64>().map_or_else(|_| expression.into(), |number| number.max(0).into())
}

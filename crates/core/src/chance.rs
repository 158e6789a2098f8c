//! Chances as floats, in which 0 means impossible and 1 means certain, whatever the rounding.

/// Stands for any chance too small for a float.
pub const FAINTEST: f64 = 5e-324;
/// Stands for any chance too close to 1 for a float.
pub const NEARLY_SURE: f64 = 1.0 - f64::EPSILON / 2.0;

/// The product, which is 0 only if a factor is.
#[inline]
pub fn both(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 } else { (a * b).max(FAINTEST) }
}

/// `part / (part + rest)`, which is 0 or 1 only if one of the two is 0.
pub fn share_of(part: f64, rest: f64) -> f64 {
    let share = part / (part + rest);
    if part > 0.0 && rest > 0.0 { share.clamp(FAINTEST, NEARLY_SURE) } else { share }
}

//! Tilting a distribution, so that a far value becomes a usual one and keeps its digits.
//!
//! With K(t) = ln Σ p(s)e^(ts), the chances p(s)e^(ts - K(t)) are again a distribution. K is convex,
//! and the t at which K(t) - tv is least moves the mean to v.

/// What lies outside a [`reach`] is at most e to the minus this.
const LEFT_OUT: f64 = 40.0;
/// Values of K that are closer than this may differ only by rounding.
const ROUNDING: f64 = 1e-8;
const GOLDEN: f64 = 0.381_966_011_250_105;

/// The tilt that moves the mean to `value`, looking no further from 0 than `limit`.
pub fn tilt_to(value: f64, limit: f64, cumulant: impl Fn(f64) -> f64) -> f64 {
    // On this scale, a slight tilt is found to as many digits as a strong one.
    let tilt = |place: f64| 1e-12 * place.sinh();
    let end = (limit * 1e12).asinh();
    let excess = |place: f64| cumulant(tilt(place)) - tilt(place) * value;
    // The middle of the scale is flat to rounding, so each half is searched by itself.
    let [down, up] = [-end, end].map(|end| least_between(0.0, end, excess));
    tilt(if excess(down) < excess(up) { down } else { up })
}

/// The values between which all but a negligible part of the tilted distribution lies, by
/// Chernoff's bound.
pub fn reach(tilt: f64, limit: f64, cumulant: impl Fn(f64) -> f64) -> [f64; 2] {
    let here = cumulant(tilt);
    [-1.0, 1.0].map(|side: f64| {
        let bound = |log_more: f64| {
            let more = log_more.exp();
            (cumulant(tilt + side * more) - here + LEFT_OUT) / more
        };
        side * bound(least_between(-30.0, limit.ln(), bound))
    })
}

/// Where a function with one dip is least, closely enough for a tilt. A tie goes to the side of `far`.
fn least_between(mut near: f64, mut far: f64, function: impl Fn(f64) -> f64) -> f64 {
    let mut inner = near + GOLDEN * (far - near);
    let mut outer = far - GOLDEN * (far - near);
    let [mut at_inner, mut at_outer] = [inner, outer].map(&function);
    while (far - near).abs() > 1e-4 {
        if at_outer <= at_inner + ROUNDING {
            (near, inner, at_inner) = (inner, outer, at_outer);
            outer = far - GOLDEN * (far - near);
            at_outer = function(outer);
        } else {
            (far, outer, at_outer) = (outer, inner, at_inner);
            inner = near + GOLDEN * (far - near);
            at_inner = function(inner);
        }
    }
    inner
}

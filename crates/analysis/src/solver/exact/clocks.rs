//! Picks without replacement, as a race.
//!
//! Give each item a clock that rings after an exponential time, at the rate of its weight. They ring
//! in the order of the picks. So an item is among the first k with chance ∫ we^(-wt) P(fewer than k
//! others by t) dt, and the others ring independently. What can come again rings again and again.
//! In ln t the integrand is smooth and falls off fast, so the trapezoid rule is right to rounding.

use crate::Budget;
use fairdraw::chance::FAINTEST;
use statrs::function::factorial::ln_factorial;

/// The integrand is left out where it is below e to the minus this, relatively.
const LEFT_OUT: f64 = 40.0;

/// For each of `shares`, the chances that `picks` picks take it, and that they do not.
/// `repeating` is the share of what may come any number of times.
pub fn first_picks(
    shares: &[f64],
    repeating: f64,
    picks: usize,
    budget: &Budget,
) -> Option<Vec<[f64; 2]>> {
    if picks == 0 || (repeating == 0.0 && picks >= shares.len()) {
        return Some(vec![if picks == 0 { [0.0, 1.0] } else { [1.0, 0.0] }; shares.len()]);
    }
    let rarest = shares.iter().copied().fold(1.0, f64::min);
    let step = 0.3 / (picks as f64 + 1.0).sqrt();
    let end = ((2.0 * LEFT_OUT + 3.0 * picks as f64) / rarest).ln();
    let nodes = ((end + LEFT_OUT) / step) as usize;
    budget.work().add(nodes.saturating_mul(shares.len()).saturating_mul(2 * picks + 20)).ok()?;

    let mut chances = vec![[0.0; 2]; shares.len()];
    let mut race = Race { picks, later: vec![0.0; (shares.len() + 1) * (picks + 1)] };
    for node in 0..nodes {
        let time = (node as f64 * step - LEFT_OUT).exp();
        race.each_against_the_rest(shares, repeating, time, |item, sides| {
            let ringing = shares[item] * time * (-shares[item] * time).exp() * step;
            for (chance, side) in chances[item].iter_mut().zip(sides) {
                *chance += ringing * side;
            }
        });
    }
    Some(chances.into_iter().map(|sides| sides.map(|chance| chance.max(FAINTEST))).collect())
}

/// A *count* has the chance of each number of rings below `picks`, and then of that many or more.
struct Race {
    picks: usize,
    /// For each item, the count of it and all those after it.
    later: Vec<f64>,
}

impl Race {
    /// Gives each item the chances that fewer than `picks` others have rung by `time`, and not.
    fn each_against_the_rest(
        &mut self,
        shares: &[f64],
        repeating: f64,
        time: f64,
        mut give: impl FnMut(usize, [f64; 2]),
    ) {
        let width = self.picks + 1;
        let rings = Vec::from_iter(
            shares.iter().map(|share| [(-share * time).exp(), -(-share * time).exp_m1()]),
        );
        self.later[shares.len() * width] = 1.0;
        for (item, &ring) in rings.iter().enumerate().rev() {
            self.later.copy_within((item + 1) * width..(item + 2) * width, item * width);
            add_clock(&mut self.later[item * width..][..width], ring);
        }

        let mut earlier = poisson(repeating * time, self.picks);
        for (item, &ring) in rings.iter().enumerate() {
            give(item, together(&earlier, &self.later[(item + 1) * width..][..width]));
            add_clock(&mut earlier, ring);
        }
    }
}

fn add_clock(count: &mut [f64], [silent, rung]: [f64; 2]) {
    let picks = count.len() - 1;
    count[picks] += count[picks - 1] * rung;
    for rings in (1..picks).rev() {
        count[rings] = count[rings] * silent + count[rings - 1] * rung;
    }
    count[0] *= silent;
}

/// The chances that two counts add up to less than their cap, and that they do not.
fn together(one: &[f64], other: &[f64]) -> [f64; 2] {
    let picks = one.len() - 1;
    let mut sides = [0.0, one[picks]];
    let (mut fewer, mut more) = (0.0, 0.0);
    for rings in 0..picks {
        fewer += other[rings];
        sides[0] += one[picks - 1 - rings] * fewer;
        more += other[picks - rings];
        sides[1] += one[rings] * more;
    }
    sides
}

fn poisson(mean: f64, picks: usize) -> Vec<f64> {
    let mut count = vec![0.0; picks + 1];
    if mean == 0.0 {
        count[0] = 1.0;
        return count;
    }
    let chance =
        |rings: usize| (rings as f64 * mean.ln() - mean - ln_factorial(rings as u64)).exp();
    for (rings, place) in count.iter_mut().enumerate() {
        *place = chance(rings);
    }
    let fewer: f64 = count[..picks].iter().sum();
    count[picks] =
        if fewer < 0.5 { 1.0 - fewer } else { (picks..2 * picks + 60).map(chance).sum() };
    count
}

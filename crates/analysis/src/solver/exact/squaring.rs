//! Far tails of small passages, by repeated squaring: a billion steps in thirty products.
//!
//! A chance of 1 - 1e-9 keeps only seven good digits of its distance from 1. So the chance of having
//! ended is carried beside each power, where it is accurate, and each row is scaled to agree with it.

use super::stepper::Point;
use crate::solver::Work;
use crate::solver::chain::{EXIT, Exact, Graph, TooBig};
use nalgebra::{DMatrix, DVector, RowDVector};

pub const MAX_STATES: usize = 400;
/// A longer leap would overflow the count of steps.
const MAX_LEAPS: usize = 63;

/// 2ⁿ steps at once.
struct Leap {
    stay: DMatrix<f64>,
    end: DVector<f64>,
}

impl Leap {
    fn doubled(&self) -> Self {
        let mut stay = &self.stay * &self.stay;
        let end = &self.end + &self.stay * &self.end;
        for (mut row, &end) in stay.row_iter_mut().zip(&end).filter(|&(_, &end)| end < 0.5) {
            row *= (1.0 - end) / row.sum();
        }
        Self { stay, end }
    }

    fn take(
        &self,
        steps: u64,
        (mass, from): &(RowDVector<f64>, Point),
    ) -> (RowDVector<f64>, Point) {
        let now = mass.tr_dot(&self.end);
        let mass = mass * &self.stay;
        let point = Point {
            steps: from.steps + steps,
            before: from.before + from.now,
            now,
            open: mass.sum(),
        };
        (mass, point)
    }
}

/// The first point after `from`, where `mass` stands, at which `stop` holds, and the mass there.
pub fn first(
    graph: &Graph,
    mass: Vec<f64>,
    from: Point,
    work: &mut Work,
    stop: &dyn Fn(&Point) -> bool,
) -> Exact<(Point, Vec<f64>)> {
    let size = graph.len();
    let mut single = Leap { stay: DMatrix::zeros(size, size), end: DVector::zeros(size) };
    for (state, edge) in graph.edges() {
        match edge.to {
            EXIT => single.end[state as usize] += edge.chance,
            to => single.stay[(state as usize, to as usize)] += edge.chance,
        }
    }
    let mut leaps = vec![single];
    let mut here = (RowDVector::from_vec(mass), from);
    loop {
        let power = leaps.len() - 1;
        if stop(&leaps[power].take(1 << power, &here).1) {
            break;
        }
        if leaps.len() == MAX_LEAPS {
            return Err(TooBig);
        }
        work.add(size.pow(3) / 16)?;
        leaps.push(leaps[power].doubled());
    }
    for (power, leap) in leaps.iter().enumerate().rev() {
        let there = leap.take(1 << power, &here);
        if !stop(&there.1) {
            here = there;
        }
    }
    let (mass, point) = leaps[0].take(1, &here);
    Ok((point, mass.iter().copied().collect()))
}

//! Far tails of small passages, by repeated squaring: a billion steps in thirty products.
//!
//! A chance of 1 - 1e-9 keeps only seven good digits of its distance from 1. So the chance of having
//! ended is carried beside each power, where it is accurate, and each row is scaled to agree with it.

use super::passage::Point;
use crate::solver::chain::{EXIT, Exact, Graph, TooBig};
use nalgebra::{DMatrix, DVector, RowDVector};

pub const MAX_STATES: usize = 400;

/// 2ⁿ steps at once.
struct Leap {
    stay: DMatrix<f64>,
    end: DVector<f64>,
}

impl Leap {
    fn doubled(&self) -> Self {
        let (mut stay, end) = (&self.stay * &self.stay, &self.end + &self.stay * &self.end);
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
        let (now, mass) = (mass.tr_dot(&self.end), mass * &self.stay);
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
    work: &mut usize,
    stop: &mut dyn FnMut(&Point) -> bool,
) -> Exact<(Point, Vec<f64>)> {
    let size = graph.len();
    let mut single = Leap { stay: DMatrix::zeros(size, size), end: DVector::zeros(size) };
    for (state, edge) in graph.edges() {
        match edge.to {
            EXIT => single.end[state as usize] += edge.chance,
            to => single.stay[(state as usize, to as usize)] += edge.chance,
        }
    }
    let (mut leaps, mut here) = (vec![single], (RowDVector::from_vec(mass), from));
    while let Some(last) =
        leaps.last().filter(|leap| !stop(&leap.take(1 << (leaps.len() - 1), &here).1))
    {
        (leaps.len() < 63).then_some(()).ok_or(TooBig)?;
        *work += size.pow(3) / 16;
        crate::solver::effort::spend(size.pow(3) / 16);
        leaps.push(last.doubled());
    }
    for (power, leap) in leaps.iter().enumerate().rev() {
        here = Some(leap.take(1 << power, &here)).filter(|(_, point)| !stop(point)).unwrap_or(here);
    }
    let (mass, point) = leaps[0].take(1, &here);
    Ok((point, mass.iter().copied().collect()))
}

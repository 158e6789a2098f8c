//! Moves a passage on step by step, touching only the states that hold anything.

use super::Split;
use super::passage::NEGLIGIBLE;
use crate::solver::chain::{EXIT, Graph};

/// The most points that are remembered.
pub const MAX_TRAIL: usize = 10_000;

/// Where things stand after some steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub steps: u64,
    /// The chances that it ended before the latest step, on it, and not yet.
    pub before: f64,
    pub now: f64,
    pub open: f64,
}

#[derive(Default)]
pub struct Stepper {
    pub mass: Vec<f64>,
    live: Vec<u32>,
    next_mass: Vec<f64>,
    next_live: Vec<u32>,
    pub point: Point,
    /// The edges followed since the start.
    pub work: usize,
    /// Its first points, which later questions need not step to again.
    pub trail: Vec<Point>,
}

impl Stepper {
    pub fn new(start: &[f64]) -> Self {
        let point = Point { open: 1.0, ..Point::default() };
        Self {
            mass: start.to_vec(),
            live: (0..start.len() as u32).filter(|&state| start[state as usize] > 0.0).collect(),
            next_mass: vec![0.0; start.len()],
            next_live: Vec::new(),
            point,
            work: 0,
            trail: vec![point],
        }
    }

    /// One that has run to its end, given the chance of ending on each step from 0.
    pub fn finished(chances: &[f64]) -> Self {
        let point = |(Split { below, at, above }, steps)| Point {
            steps,
            before: below,
            now: at,
            open: above,
        };
        let trail = Vec::from_iter(Split::each(0.0, chances, 0.0).into_iter().zip(0..).map(point));
        Self { point: trail[trail.len() - 1], trail, ..Self::default() }
    }

    pub fn is_finished(&self) -> bool {
        self.live.is_empty()
    }

    /// Returns the edges followed.
    pub fn step(&mut self, graph: &Graph) -> usize {
        let mut now = 0.0;
        let mut open = 0.0;
        let mut work = 1;
        let (masses, next_masses) = (&mut self.mass[..], &mut self.next_mass[..]);
        for state in self.live.drain(..) {
            let mass = std::mem::take(&mut masses[state as usize]);
            let row = graph.row(state);
            work += row.len();
            for edge in row {
                let moved = mass * edge.chance;
                if edge.to == EXIT {
                    now += moved;
                } else if moved > NEGLIGIBLE {
                    let arrived = &mut next_masses[edge.to as usize];
                    if *arrived == 0.0 {
                        self.next_live.push(edge.to);
                    }
                    *arrived += moved;
                    open += moved;
                }
            }
        }
        std::mem::swap(&mut self.mass, &mut self.next_mass);
        std::mem::swap(&mut self.live, &mut self.next_live);
        self.point = Point {
            steps: self.point.steps + 1,
            before: self.point.before + self.point.now,
            now,
            open,
        };
        if self.trail.len() < MAX_TRAIL {
            self.trail.push(self.point);
        }
        self.work += work;
        work
    }
}

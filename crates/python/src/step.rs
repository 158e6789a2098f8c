//! A step written in Python.
//!
//! Python is asked what the step does next, given a state and the rolls so far: roll again, or end.
//! The answers form a tree that is kept, so each path runs in Python once and in Rust ever after.

use crate::{Stream, randomizer, seed_of};
use fairdraw::{Dice, Randomizer, Step};
use fairdraw_analysis::Model;
use pyo3::prelude::*;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

#[derive(FromPyObject)]
enum Next {
    Below(u64),
    /// The item and the next state.
    #[pyo3(annotation = "tuple")]
    End(End),
    Pick(Vec<u64>),
}

#[derive(FromPyObject)]
struct End(usize, u64);

struct PythonStep {
    items: Vec<String>,
    /// Takes a state's number followed by rolls.
    probe: Py<PyAny>,
    known: RwLock<HashMap<Vec<u64>, Arc<Next>>>,
    /// A step cannot fail, so the first exception is kept until the job is over.
    failure: Mutex<Option<PyErr>>,
}

impl PythonStep {
    fn next(&self, path: &[u64]) -> Option<Arc<Next>> {
        if let Some(next) = self.known.read().ok()?.get(path) {
            return Some(next.clone());
        }
        if self.failure.lock().ok()?.is_some() {
            return None;
        }
        match Python::try_attach(|py| self.probe.call1(py, (path,))?.extract::<Next>(py))? {
            Ok(next) => {
                Some(self.known.write().ok()?.entry(path.into()).or_insert(next.into()).clone())
            }
            Err(error) => {
                self.failure.lock().ok()?.get_or_insert(error);
                None
            }
        }
    }
}

impl Step for PythonStep {
    type Item = String;
    type State = u64;

    fn items(&self) -> &[String] {
        &self.items
    }

    fn start(&self) -> u64 {
        0
    }

    fn step(&self, state: &mut u64, dice: &mut impl Dice) -> usize {
        let mut path = vec![*state];
        while let Some(next) = self.next(&path) {
            path.push(match &*next {
                Next::Below(n) => dice.below(*n),
                Next::Pick(parts) => dice.pick(parts.iter().sum(), parts.iter().copied()) as u64,
                &Next::End(End(item, after)) => {
                    *state = after;
                    return item;
                }
            });
        }
        0
    }
}

#[pyclass(frozen, module = "fairdraw._native")]
pub struct Stepper {
    step: Arc<PythonStep>,
    pub model: Arc<Model>,
}

impl Stepper {
    /// Raises what the step raised, if it has.
    pub fn check(&self, py: Python) -> PyResult<()> {
        let failure = self.step.failure.lock().unwrap_or_else(PoisonError::into_inner);
        failure.as_ref().map_or(Ok(()), |error| Err(error.clone_ref(py)))
    }
}

#[pymethods]
impl Stepper {
    #[new]
    fn new(name: &str, items: Vec<String>, probe: Py<PyAny>) -> Self {
        let step = Arc::new(PythonStep {
            items,
            probe,
            known: RwLock::default(),
            failure: Mutex::default(),
        });
        Self {
            model: Model::from_now(&Randomizer::shared(step.clone(), 0)).named(name).into(),
            step,
        }
    }

    fn indices(
        &self,
        py: Python,
        count: usize,
        seed: u64,
        streams: Vec<Stream>,
    ) -> PyResult<Vec<u32>> {
        let mut player = Randomizer::shared(self.step.clone(), seed_of(seed, &streams));
        let drawn = randomizer::indices(py, count, |out| player.fill_indices(out))?;
        self.check(py).map(|()| drawn)
    }
}

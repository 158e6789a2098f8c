use crate::randomizer::Pickled;
use crate::{
    ChangeDict, GivenSetting, Loaded, Stream, bad_save, change_dicts, raised, seed_of, setting_of,
};
use fairdraw::spawner::Event;
use fairdraw::{Change, Setting, Step, Tree};
use fairdraw_analysis::TimedEvent;
use fairdraw_spec::Error;
use pyo3::prelude::*;
use std::time::Duration;

/// A whack-a-mole level being played.
#[pyclass(module = "fairdraw._native")]
pub struct Spawner {
    loaded: Py<Loaded>,
    game: fairdraw::spawner::Spawner<Tree<String>>,
    changes: Vec<Change>,
}

/// What a spawner is made from.
type Arguments = (Py<Loaded>, u64, Vec<String>, GivenSetting);

#[derive(IntoPyObject)]
struct EventDict {
    tick: u64,
    event: &'static str,
    slot: Option<usize>,
    item: Option<String>,
    score: Option<i64>,
}

impl Spawner {
    fn described(&self, events: Vec<Event>) -> Vec<EventDict> {
        let events = events.into_iter().map(|event| TimedEvent::new(self.game.level(), event));
        events
            .map(|TimedEvent { tick, event, slot, item, score }| EventDict {
                tick,
                event,
                slot,
                item,
                score,
            })
            .collect()
    }
}

#[pymethods]
impl Spawner {
    #[new]
    #[pyo3(signature = (loaded, seed, streams=Vec::new(), setting=None))]
    fn new(
        loaded: Py<Loaded>,
        seed: u64,
        streams: Vec<Stream>,
        setting: Option<GivenSetting>,
    ) -> PyResult<Self> {
        let spec = &loaded.get().spec;
        let tree = spec.tree_for(&setting_of(setting)).map_err(raised)?;
        let level = spec.level(&tree).map_err(raised)?;
        let game = fairdraw::spawner::Spawner::new(level, seed_of(seed, &streams));
        Ok(Self { loaded, game, changes: Vec::new() })
    }

    /// Starts or resumes.
    fn start(&mut self) {
        self.game.start();
    }

    fn pause(&mut self) {
        self.game.pause();
    }

    /// Makes the level ready again, reshuffled.
    fn restart(&mut self) {
        self.game.restart();
    }

    /// Lets time pass, and returns what happened.
    fn advance(&mut self, seconds: f64) -> PyResult<Vec<EventDict>> {
        let elapsed =
            Duration::try_from_secs_f64(seconds).map_err(|error| raised(Error::new(error)))?;
        let mut events = Vec::new();
        self.game.advance(elapsed, |event| events.push(event));
        Ok(self.described(events))
    }

    /// Hits a slot, and returns what happened.
    fn hit(&mut self, slot: usize) -> Vec<EventDict> {
        let mut events = Vec::new();
        self.game.hit(slot, |event| events.push(event));
        self.described(events)
    }

    #[getter]
    fn status(&self) -> String {
        format!("{:?}", self.game.status()).to_lowercase()
    }

    #[getter]
    fn score(&self) -> i64 {
        self.game.score()
    }

    #[getter]
    fn tick(&self) -> u64 {
        self.game.tick()
    }

    /// The entries still to come.
    #[getter]
    fn remaining(&self) -> u64 {
        self.game.remaining()
    }

    /// Rows and columns.
    #[getter]
    fn grid(&self) -> (usize, usize) {
        self.game.level().grid().into()
    }

    #[getter]
    fn slots(&self) -> Vec<Option<&String>> {
        self.game
            .slots()
            .iter()
            .map(|slot| slot.map(|object| &self.game.level().table().items()[object.item]))
            .collect()
    }

    /// The whole state, as JSON.
    fn save(&self) -> PyResult<String> {
        serde_json::to_string(&self.game.save()).map_err(bad_save)
    }

    /// Goes on from a save, and lists what an edit of the spec has changed.
    fn load(&mut self, save: &str) -> PyResult<Vec<String>> {
        let save = serde_json::from_str(save).map_err(bad_save)?;
        self.changes = self.game.load(&save).map_err(raised)?;
        Ok(self.changes.iter().map(Change::to_string).collect())
    }

    /// What the latest `load` listed, as data.
    #[getter]
    fn changes(&self) -> Vec<ChangeDict> {
        change_dicts(&self.changes)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Pickled<'py, Arguments>> {
        let spawner = this.borrow();
        let Setting { inputs, excluded } = spawner.game.level().table().setting().clone();
        let loaded = spawner.loaded.clone_ref(this.py());
        Ok((
            this.get_type(),
            (loaded, 0, Vec::new(), (inputs, Vec::from_iter(excluded))),
            spawner.save()?,
        ))
    }

    fn __setstate__(&mut self, save: &str) -> PyResult<()> {
        self.load(save).map(drop)
    }
}

use crate::{
    ChangeDict, GivenSetting, Loaded, Stream, bad_save, change_dicts, raised, seed_of, setting_of,
};
use fairdraw::{Change, MAIN};
use fairdraw_spec::Player;
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyType};
use std::collections::BTreeMap;

/// The draws made between two looks for Ctrl-C.
const CHUNK: usize = 1 << 18;

/// One player's draws from a spec. The same spec, seed and stream give the same draws everywhere.
#[pyclass(module = "fairdraw._native")]
pub struct Randomizer {
    loaded: Py<Loaded>,
    player: Player,
    changes: Vec<Change>,
}

pub fn indices(
    py: Python,
    count: usize,
    mut fill: impl FnMut(&mut [u32]) + Send,
) -> PyResult<Vec<u32>> {
    let mut indices = Vec::new();
    indices
        .try_reserve_exact(count)
        .map_err(|_| PyMemoryError::new_err("too many draws to hold"))?;
    while indices.len() < count {
        let done = indices.len();
        indices.resize(count.min(done + CHUNK), 0);
        if count < 1000 {
            fill(&mut indices)
        } else {
            py.detach(|| fill(&mut indices[done..]))
        }
        py.check_signals()?;
    }
    Ok(indices)
}

impl Randomizer {
    fn drawable(&mut self) -> PyResult<&mut Player> {
        self.loaded.get().spec.check_drawable().map(|()| &mut self.player).map_err(raised)
    }

    fn name(&self, item: usize) -> &Py<PyString> {
        &self.loaded.get().items[item]
    }

    fn names<'py>(&self, py: Python<'py>, indices: Vec<u32>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, indices.into_iter().map(|item| self.name(item as usize)))
    }
}

#[pymethods]
impl Randomizer {
    #[new]
    #[pyo3(signature = (loaded, seed, streams=Vec::new(), setting=None))]
    fn new(
        loaded: Py<Loaded>,
        seed: u64,
        streams: Vec<Stream>,
        setting: Option<GivenSetting>,
    ) -> PyResult<Self> {
        let player = loaded.get().spec.player(&setting_of(setting), seed_of(seed, &streams));
        Ok(Self { player: player.map_err(raised)?, loaded, changes: Vec::new() })
    }

    /// The next item's name, or a list of the next `n`.
    #[pyo3(signature = (n=None))]
    fn draw(&mut self, py: Python, n: Option<usize>) -> PyResult<Py<PyAny>> {
        let player = self.drawable()?;
        let Some(count) = n else {
            let item = player.draw_index();
            return Ok(self.name(item).clone_ref(py).into_any());
        };
        let drawn = indices(py, count, |out| player.fill_indices(out))?;
        Ok(self.names(py, drawn)?.into_any().unbind())
    }

    /// The next `n` items, as a NumPy array of positions in the spec's `items`.
    fn indices<'py>(&mut self, py: Python<'py>, n: usize) -> PyResult<Bound<'py, PyArray1<u32>>> {
        let player = self.drawable()?;
        Ok(indices(py, n, |out| player.fill_indices(out))?.into_pyarray(py))
    }

    /// The next `n` items, without drawing them.
    fn peek<'py>(&mut self, py: Python<'py>, n: usize) -> PyResult<Bound<'py, PyList>> {
        let mut copy = self.drawable()?.clone();
        self.names(py, indices(py, n, |out| copy.fill_indices(out))?)
    }

    /// Each item's exact chance on the next draw.
    fn odds<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyDict>> {
        let odds = self.drawable()?.odds();
        pyo3::types::IntoPyDict::into_py_dict(self.loaded.get().items.iter().zip(odds), py)
    }

    /// Rolls a drop: each item with its quantity.
    fn roll(&mut self, drop: &str) -> PyResult<Vec<(String, u64)>> {
        self.loaded.get().spec.drop_size(drop).map_err(raised)?;
        Ok(self
            .player
            .roll(drop)
            .into_iter()
            .flatten()
            .map(|(item, quantity)| (item.clone(), quantity))
            .collect())
    }

    /// Goes back to a full bag and no history. The generator rolls on.
    fn reset(&mut self) {
        self.player.reset();
    }

    /// Sets an input. Counts carry over.
    fn set_input(&mut self, name: &str, value: i64) -> PyResult<()> {
        self.loaded.get().spec.set_input(&mut self.player, name, value).map_err(raised)
    }

    /// Makes an item count as 0, or count again.
    #[pyo3(signature = (name, excluded=true))]
    fn set_excluded(&mut self, name: &str, excluded: bool) -> PyResult<()> {
        self.loaded.get().spec.set_excluded(&mut self.player, name, excluded).map_err(raised)
    }

    /// Every counter, by table and then by name. The top table is "main".
    fn counters(&self) -> BTreeMap<String, BTreeMap<String, i64>> {
        self.player.counters()
    }

    /// One of them, such as a pity tier's misses.
    #[pyo3(signature = (name, table=MAIN))]
    fn counter(&self, name: &str, table: &str) -> PyResult<i64> {
        self.player.try_counter(table, name).map_err(raised)
    }

    #[pyo3(signature = (name, value, table=MAIN))]
    fn set_counter(&mut self, name: &str, value: i64, table: &str) -> PyResult<()> {
        self.player.set_counter(table, name, value).map_err(raised)
    }

    /// The whole state, as JSON.
    fn save(&self) -> PyResult<String> {
        serde_json::to_string(&self.player.save()).map_err(bad_save)
    }

    /// Goes on from a save, and lists what an edit of the spec has changed.
    fn load(&mut self, save: &str) -> PyResult<Vec<String>> {
        let save = serde_json::from_str(save).map_err(bad_save)?;
        self.changes = self.player.load(&save).map_err(raised)?;
        Ok(self.changes.iter().map(Change::to_string).collect())
    }

    /// What the latest `load` listed, as data.
    #[getter]
    fn changes(&self) -> Vec<ChangeDict> {
        change_dicts(&self.changes)
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Py<PyAny>> {
        self.draw(py, None)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Pickled<'py, (Py<Loaded>, u64)>> {
        Ok((this.get_type(), (this.borrow().loaded.clone_ref(this.py()), 0), this.borrow().save()?))
    }

    fn __setstate__(&mut self, save: &str) -> PyResult<()> {
        self.load(save).map(drop)
    }
}

/// A class, its arguments, and a save to load.
pub type Pickled<'py, Arguments> = (Bound<'py, PyType>, Arguments, String);

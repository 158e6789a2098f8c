//! The native half of the Python package. `python/fairdraw` gives it its names and types.

mod job;
mod randomizer;
mod spawner;
mod step;

use fairdraw::{Change, Seed, Setting};
use fairdraw_spec::{Error, ErrorKind, Spec};
use pyo3::prelude::*;
use pyo3::types::PyString;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pyo3::import_exception!(fairdraw.errors, SpecError);
pyo3::import_exception!(fairdraw.errors, SaveError);
pyo3::import_exception!(fairdraw.errors, InputError);
pyo3::import_exception!(fairdraw.errors, LogError);

/// The exception for an error's kind.
fn raised(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let (line, column) = error.place.as_ref().map(|place| (place.line, place.column)).unzip();
    let arguments = (error.to_string(), error.message, error.file, line, column);
    match error.kind {
        ErrorKind::Spec => SpecError::new_err(arguments),
        ErrorKind::Save => SaveError::new_err(arguments),
        ErrorKind::Log => LogError::new_err(arguments),
        _ => InputError::new_err(arguments),
    }
}

fn bad_save(error: serde_json::Error) -> PyErr {
    raised(Error::new(error).of_kind(ErrorKind::Save))
}

/// A stream of a seed: a name, or a number.
#[derive(FromPyObject)]
enum Stream {
    Named(String),
    Numbered(u64),
}

impl Stream {
    fn of(&self, seed: Seed) -> Seed {
        match self {
            Self::Named(name) => seed.stream(name),
            Self::Numbered(number) => seed.numbered(*number),
        }
    }
}

/// Each stream lies within the one before.
fn seed_of(seed: u64, streams: &[Stream]) -> Seed {
    streams.iter().fold(seed.into(), |seed, stream| stream.of(seed))
}

/// Inputs, and excluded items.
type GivenSetting = (BTreeMap<String, i64>, Vec<String>);

fn setting_of(given: Option<GivenSetting>) -> Setting {
    let (inputs, excluded) = given.unwrap_or_default();
    Setting { inputs, excluded: excluded.into_iter().collect() }
}

#[derive(IntoPyObject)]
struct ChangeDict {
    kind: &'static str,
    table: Option<String>,
    name: Option<String>,
    lost: u64,
    text: String,
}

fn change_dicts(changes: &[Change]) -> Vec<ChangeDict> {
    let dict = |Change { kind, table, name, lost, text }| ChangeDict {
        kind: kind.name(),
        table,
        name,
        lost,
        text,
    };
    changes.iter().cloned().map(dict).collect()
}

#[pyclass(frozen, module = "fairdraw._native")]
struct Loaded {
    spec: Arc<Spec>,
    /// Made once, so that a draw only hands one out.
    #[pyo3(get)]
    items: Vec<Py<PyString>>,
}

#[pymethods]
impl Loaded {
    /// From `text`, or else from the preset or file that `name` is. `read` is for a sheet.
    #[new]
    #[pyo3(signature = (name, text, read = Vec::new()))]
    fn new(
        py: Python,
        name: PathBuf,
        text: Option<&str>,
        read: Vec<(String, String)>,
    ) -> PyResult<Self> {
        let pairs = read.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let options = fairdraw_spec::ReadOptions::from_pairs(pairs).map_err(raised)?;
        let load = || match text {
            Some(text) => Spec::named(&name.to_string_lossy(), text),
            None => Spec::load_with(&name, &options),
        };
        let spec = py.detach(load).map_err(raised)?;
        let items = spec.names().items().iter().map(|item| PyString::new(py, item).unbind());
        Ok(Self { items: items.collect(), spec: spec.into() })
    }

    #[getter]
    fn name(&self) -> &str {
        self.spec.name()
    }

    #[getter]
    fn text(&self) -> &str {
        self.spec.text()
    }

    fn label(&self, name: &str) -> PyResult<&str> {
        self.spec.label(name).map_err(raised)
    }

    fn __reduce__<'py>(
        this: &Bound<'py, Self>,
    ) -> PyResult<(Bound<'py, pyo3::types::PyType>, (String, String))> {
        let text = this.get().spec.whole_text();
        Ok((this.get_type(), (this.get().name().into(), text)))
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        Loaded,
        job::{Reply, run},
        randomizer::Randomizer,
        spawner::Spawner,
        step::Stepper,
    };

    #[pyo3::pyfunction]
    fn presets() -> Vec<(&'static str, &'static str)> {
        fairdraw::presets::Preset::ALL.iter().map(|preset| (preset.name, preset.about)).collect()
    }
}

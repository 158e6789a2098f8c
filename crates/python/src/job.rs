use crate::step::Stepper;
use crate::{Loaded, raised};
use fairdraw_analysis::Progress;
use fairdraw_analysis::job::{self, LogSource, Request, Subject};
use fairdraw_analysis::log::Log;
use fairdraw_spec::Error;
use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

#[derive(FromPyObject)]
pub enum Given<'py> {
    Spec(Bound<'py, Loaded>),
    Step(Bound<'py, Stepper>),
}

#[derive(FromPyObject)]
pub enum GivenLog<'py> {
    /// A name and the contents.
    Text(String, String),
    /// The distinct values, and for each draw the number of its value and of its run.
    Columns(Vec<String>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, u32>),
    Path(PathBuf),
}

type Opener = Box<dyn FnOnce() -> Result<LogSource<'static>, Error> + Send>;

/// Takes what it needs from Python, so that the log can be read on another thread.
fn opener(log: GivenLog) -> PyResult<Opener> {
    Ok(match log {
        GivenLog::Text(name, text) => {
            Box::new(|| Ok(LogSource::Read(name, Box::new(std::io::Cursor::new(text)))))
        }
        GivenLog::Path(path) => {
            let file = std::fs::File::open(&path)?;
            Box::new(move || Ok(LogSource::Read(path.to_string_lossy().into(), Box::new(file))))
        }
        GivenLog::Columns(values, draws, runs) => {
            let draws = draws.as_array().to_vec();
            let runs = runs.as_array().to_vec();
            Box::new(move || {
                let row = |(&run, &value): (&u32, &u32)| (run as usize, &values[value as usize]);
                Log::from_rows(runs.iter().zip(&draws).map(row))
                    .map(|log| LogSource::Ready(log.into()))
            })
        }
    })
}

impl Given<'_> {
    fn subject(&self) -> Subject {
        match self {
            Self::Spec(loaded) => Subject::Spec(loaded.get().spec.clone()),
            Self::Step(stepper) => Subject::Step(stepper.get().model.clone()),
        }
    }

    /// Raises what a step raised, if it has.
    fn check(&self) -> PyResult<()> {
        match self {
            Self::Spec(_) => Ok(()),
            Self::Step(stepper) => stepper.get().check(stepper.py()),
        }
    }
}

/// A job's result, which is written out only when a format is asked for.
#[pyclass(frozen, module = "fairdraw._native")]
pub struct Reply(job::Reply);

#[pymethods]
impl Reply {
    fn render(&self, py: Python, format: &str) -> PyResult<String> {
        py.detach(|| self.0.render(format.parse()?)).map_err(raised)
    }
}

/// The threads that jobs share. A forked process inherits a pool without its threads, and would wait
/// on them for ever, so each process makes its own.
fn pool(_holding_the_gil: Python) -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let mut known = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = known.filter(|&(process, _)| process == std::process::id()) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new()
        .build()
        .map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    Ok(known.insert((std::process::id(), Box::leak(pool.into()))).1)
}

/// Runs a request on another thread, so that the GIL is free and Ctrl-C is answered at once.
#[pyfunction]
pub fn run(py: Python, request: &str, given: Vec<Given>, log: Option<GivenLog>) -> PyResult<Reply> {
    let request = Request::parse(request).map_err(raised)?;
    let open = log.map(opener).transpose()?;
    let subjects: Vec<Subject> = given.iter().map(Given::subject).collect();
    let progress = Arc::new(Progress::default());
    let watched = progress.clone();
    let pool = pool(py)?;
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        // Nobody is listening once the job has been given up on.
        _ = sender.send(pool.install(|| {
            let log = open.map(|open| open()).transpose()?;
            request.run(&subjects, log, &watched)
        }));
    });
    wait(py, receiver, &given).inspect_err(|_| progress.cancel())
}

/// Gives up on Ctrl-C, or once a step has raised.
fn wait(
    py: Python,
    receiver: Receiver<Result<job::Reply, Error>>,
    given: &[Given],
) -> PyResult<Reply> {
    const PATIENCE: Duration = Duration::from_millis(50);
    let receiver = Mutex::new(receiver);
    loop {
        let received = py
            .detach(|| receiver.lock().expect("only this thread locks it").recv_timeout(PATIENCE));
        py.check_signals()?;
        given.iter().try_for_each(Given::check)?;
        match received {
            Ok(reply) => return reply.map(Reply).map_err(raised),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("fairdraw has a bug; please report it"));
            }
        }
    }
}

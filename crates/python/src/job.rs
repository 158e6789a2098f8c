use crate::step::Stepper;
use crate::{Loaded, LogError, bad_input, details};
use fairdraw_analysis::Progress;
use fairdraw_analysis::job::{LogSource, Request, Subject};
use fairdraw_analysis::log::Log;
use fairdraw_spec::Error;
use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, channel};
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

fn opener(log: GivenLog) -> PyResult<(String, Opener)> {
    Ok(match log {
        GivenLog::Text(name, text) => (
            name.clone(),
            Box::new(|| Ok(LogSource::Read(name, Box::new(std::io::Cursor::new(text))))),
        ),
        GivenLog::Path(path) => {
            let (file, name) = (std::fs::File::open(&path)?, path.to_string_lossy().into_owned());
            (name.clone(), Box::new(|| Ok(LogSource::Read(name, Box::new(file)))))
        }
        GivenLog::Columns(values, draws, runs) => {
            let (draws, runs) = (draws.as_array().to_vec(), runs.as_array().to_vec());
            let read = move || {
                Log::from_rows(
                    runs.iter()
                        .zip(&draws)
                        .map(|(&run, &value)| (run as usize, &values[value as usize])),
                )
            };
            (Log::UNNAMED.into(), Box::new(move || read().map(LogSource::Ready)))
        }
    })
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
pub fn run(
    py: Python,
    request: &str,
    given: Vec<Given>,
    log: Option<GivenLog>,
) -> PyResult<String> {
    let (request, (log_name, open)) =
        (Request::parse(request).map_err(bad_input)?, log.map(opener).transpose()?.unzip());
    let subject = |given: &Given| match given {
        Given::Spec(loaded) => Subject::Spec(loaded.get().spec.clone()),
        Given::Step(stepper) => Subject::Step(stepper.get().model.clone()),
    };
    let (subjects, progress): (Vec<_>, _) =
        (given.iter().map(subject).collect(), Arc::new(Progress::default()));
    let ((sender, receiver), watched) = (channel(), progress.clone());
    let pool = pool(py)?;
    std::thread::spawn(move || {
        let reply = pool.install(|| {
            let log = open.map(|open| open()).transpose()?;
            request.run(&subjects, log, &watched)
        });
        sender.send(reply.map(|reply| reply.to_json().to_string()))
    });
    let receiver = Mutex::new(receiver);
    loop {
        let reply = py.detach(|| {
            receiver
                .lock()
                .expect("only this thread locks it")
                .recv_timeout(Duration::from_millis(50))
        });
        let mut steps = given.iter().filter_map(|given| {
            if let Given::Step(step) = given { Some(step.get()) } else { None }
        });
        py.check_signals()
            .and_then(|()| steps.try_for_each(|step| step.check(py)))
            .inspect_err(|_| progress.cancel())?;
        return match reply {
            Ok(Err(error)) if error.file.is_some() && error.file == log_name => {
                Err(LogError::new_err(details(error)))
            }
            Ok(reply) => reply.map_err(bad_input),
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => {
                Err(PyRuntimeError::new_err("fairdraw has a bug; please report it"))
            }
        };
    }
}

//! Saves and logs on disk.

use crate::output;
use atomic_write_file::AtomicWriteFile;
use fairdraw::Save;
use fairdraw_analysis::Progress;
use fairdraw_analysis::log::{Expect, Log, LogOptions};
use fairdraw_spec::{Error, Player, Spec};
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;

const MAX_SAVE_BYTES: u64 = 256 << 20;

pub fn in_file(path: &Path, problem: impl std::fmt::Display) -> Error {
    Error::new(problem).in_file(&path.to_string_lossy())
}

/// The file is always either the old one or the new one, whatever happens meanwhile.
pub fn replace(path: &Path, contents: &str) -> Result<(), Error> {
    let write = || {
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            return std::fs::write(path, contents);
        }
        let mut file = AtomicWriteFile::open(path.canonicalize().unwrap_or(path.into()))?;
        file.write_all(contents.as_bytes())?;
        file.commit()
    };
    write().map_err(|error| in_file(path, format!("cannot be written: {error}")))
}

pub fn save(player: &Player, path: &Path) -> Result<(), Error> {
    replace(path, &(serde_json::to_string(&player.save()).map_err(Error::new)? + "\n"))
}

/// Says on stderr what no longer applies.
pub fn resume(spec: &Spec, path: &Path) -> Result<Player, Error> {
    let file = File::open(path).map_err(|error| in_file(path, error))?;
    let text = BufReader::new(fairdraw_spec::grid::decoded(file.take(MAX_SAVE_BYTES)));
    let save: Save = serde_json::from_reader(text).map_err(|error| match error.is_eof() {
        true => in_file(path, "this save is cut short"),
        false => in_file(path, format!("this is not a save that can be read: {error}")),
    })?;
    let (player, changes) =
        spec.resume(&save).map_err(|error| error.in_file(&path.to_string_lossy()))?;
    changes.iter().for_each(|change| output::remark(&format!("note: {change}")));
    Ok(player)
}

/// `log` is a path, `-` for standard input, or the draws themselves.
pub fn read_log(
    log: &str,
    options: &LogOptions,
    expect: Expect,
    progress: &Progress,
) -> Result<Log, Error> {
    if log == "-" {
        return Log::read("standard input", std::io::stdin().lock(), options, expect);
    }
    let (Expect::Only(names) | Expect::Perhaps(names)) = expect;
    match File::open(log) {
        Ok(file) => {
            progress.begin(file.metadata().map_or(0, |file| file.len()));
            Log::read(log, Counted(file, progress), options, expect)
        }
        Err(error) if log.contains(['.', '/', '\\']) => Err(in_file(log.as_ref(), error)),
        Err(_) => Log::read("the pasted draws", log.as_bytes(), options, Expect::Only(names))
            .map_err(|error| {
                Error::new(format!(
                    "there is no file of that name, and it is not a list of draws: {}",
                    error.message
                ))
            }),
    }
}

struct Counted<'a>(File, &'a Progress);

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|&bytes| _ = self.1.advance(bytes as u64))
    }
}

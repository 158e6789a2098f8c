//! Saves and logs on disk.

use crate::output;
use atomic_write_file::AtomicWriteFile;
use fairdraw::{Change, Save};
use fairdraw_analysis::Progress;
use fairdraw_analysis::log::{Expect, Log, LogOptions};
use fairdraw_spec::{Error, Player, Spec};
use same_file::Handle;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

const MAX_SAVE_BYTES: u64 = 256 << 20;

pub fn in_file(path: &Path, problem: impl std::fmt::Display) -> Error {
    Error::new(problem).in_file(&path.to_string_lossy())
}

/// Writing would replace the link itself, and leave alone whatever it was meant to lead to.
fn refuse_broken_link(path: &Path) -> io::Result<()> {
    if path.is_symlink() && !path.try_exists()? {
        return Err(io::Error::other("this is a link to a file that is missing"));
    }
    Ok(())
}

/// The file is always either the old one or the new one, whatever happens meanwhile.
pub fn replace(path: &Path, contents: &str) -> Result<(), Error> {
    let write = || {
        refuse_broken_link(path)?;
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            return std::fs::write(path, contents);
        }
        let mut file = AtomicWriteFile::open(path.canonicalize().unwrap_or(path.into()))?;
        file.write_all(contents.as_bytes())?;
        file.commit()
    };
    write().map_err(|error| in_file(path, format!("cannot be written: {error}")))
}

/// A save that no other command will change until this is dropped.
pub struct LockedSave {
    path: PathBuf,
    /// The lock is on a file beside the save, since the save itself is replaced.
    lock_path: PathBuf,
    _lock: Handle,
}

impl LockedSave {
    /// Waits for any other command that has it.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::lock(path).map_err(|error| in_file(path, format!("cannot be written: {error}")))
    }

    fn lock(path: &Path) -> io::Result<Self> {
        refuse_broken_link(path)?;
        let real = path.canonicalize().unwrap_or(path.into());
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        let lock_path = real.with_file_name(format!(".{name}.lock"));
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&lock_path)?;
            file.lock()?;
            // Whoever had it may have removed it, and another may have made a new one.
            let lock = Handle::from_file(file)?;
            if Handle::from_path(&lock_path).is_ok_and(|current| current == lock) {
                return Ok(Self { path: path.into(), lock_path, _lock: lock });
            }
        }
    }

    /// The player that it holds, unless there is no file yet.
    pub fn resume(&self, spec: &Spec) -> Result<Option<Player>, Error> {
        let exists = self.path.try_exists().map_err(|error| in_file(&self.path, error))?;
        exists.then(|| resume(spec, &self.path)).transpose()
    }

    pub fn write(self, player: &Player) -> Result<(), Error> {
        replace(&self.path, &(serde_json::to_string(&player.save()).map_err(Error::new)? + "\n"))
    }
}

impl Drop for LockedSave {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.lock_path);
    }
}

pub fn read_save(path: &Path) -> Result<Save, Error> {
    let file = File::open(path).map_err(|error| in_file(path, error))?;
    let text = BufReader::new(fairdraw_spec::grid::decoded(file.take(MAX_SAVE_BYTES)));
    serde_json::from_reader(text).map_err(|error| {
        if error.is_eof() {
            in_file(path, "this save is cut short")
        } else {
            in_file(path, format!("this is not a save that can be read: {error}"))
        }
    })
}

/// Says on stderr how a save did not fit its spec.
pub fn report(changes: &[Change]) {
    for change in changes {
        output::remark(&format!("note: {change}"));
    }
}

pub fn resume(spec: &Spec, path: &Path) -> Result<Player, Error> {
    let resumed = spec.resume(&read_save(path)?);
    let (player, changes) = resumed.map_err(|error| error.in_file(&path.to_string_lossy()))?;
    report(&changes);
    Ok(player)
}

/// `log` is a path, `-` for standard input, or the draws themselves.
pub fn read_log(
    log: &str,
    options: &LogOptions,
    expect: &Expect,
    progress: &Progress,
) -> Result<Log, Error> {
    if log == "-" {
        return Log::read("standard input", std::io::stdin().lock(), options, expect);
    }
    // One word is more likely a mistyped path than draws, unless its letters are known.
    let strict = (!log.contains([' ', ','])).then(|| expect.strictly());
    match File::open(log) {
        Ok(file) => {
            progress.begin(file.metadata().map_or(0, |file| file.len()));
            Log::read(log, Counted(file, progress), options, expect)
        }
        Err(error) if log.contains(['.', '/', '\\']) => Err(in_file(log.as_ref(), error)),
        Err(_) => Log::read(
            "the pasted draws",
            log.as_bytes(),
            options,
            strict.as_ref().unwrap_or(expect),
        )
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

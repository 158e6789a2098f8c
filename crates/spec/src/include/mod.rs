//! The key `include`: finding the files, and making one spec of them.

mod merge;

pub use merge::{Merged, merged};

use crate::file::IncludeKeys;
use crate::keys::{OrKeys, read};
use crate::source::{self, Source};
use crate::{Error, ReadOptions};
use std::path::{Path, PathBuf};

/// The most files that one spec includes, by way of others too.
const MAX_FILES: usize = 1000;
/// The longest line of files that include one another.
const MAX_DEPTH: usize = 32;

struct Gatherer {
    /// The real path of the spec's folder.
    folder: PathBuf,
    /// The real paths of the files being read, outermost first.
    open: Vec<PathBuf>,
    /// A file that is read in one way is added once, however many others include it.
    seen: Vec<(PathBuf, ReadOptions)>,
    found: Vec<Source>,
}

/// Adds the files that `source` includes. It has been read from `path`, if from a file.
pub fn gather(source: Source, path: Option<&Path>) -> Result<Source, Error> {
    if listed(&source)?.is_empty() {
        return Ok(source);
    }
    let fault = |problem: String| source.locate_here(fairdraw::Error::at("include", problem));
    let Some(path) = path else {
        return Err(fault("this spec has no folder to include from; load it by its path, or make one file of it with `fairdraw convert`".into()));
    };
    let real = |path: &Path| path.canonicalize().map_err(|error| fault(error.to_string()));
    let mut gatherer = Gatherer {
        folder: real(&folder_of(path).join("."))?,
        open: vec![real(path)?],
        seen: Vec::new(),
        found: Vec::new(),
    };
    gatherer.add_included(&source, path)?;
    Ok(Source { included: gatherer.found.into(), ..source })
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn listed(source: &Source) -> Result<Vec<IncludeKeys>, Error> {
    let Some(node) = source.root.child("include") else { return Ok(Vec::new()) };
    let files: Vec<OrKeys<String, IncludeKeys>> =
        read(node.value(), &[]).map_err(|error| source.locate_here(error.under("include")))?;
    let keys = |file| match file {
        OrKeys::Plain(file) => IncludeKeys { file, options: ReadOptions::default() },
        OrKeys::Keys(keys) => keys,
    };
    Ok(files.into_iter().map(keys).collect())
}

impl Gatherer {
    fn add_included(&mut self, source: &Source, path: &Path) -> Result<(), Error> {
        for (number, IncludeKeys { file, options }) in listed(source)?.into_iter().enumerate() {
            let path = folder_of(path).join(&file);
            let real = self.admit(&path, &file).map_err(|problem| {
                source.locate_here(fairdraw::Error::at(number, problem).under("include"))
            })?;
            let identity = (real.clone(), options.clone());
            if self.seen.contains(&identity) {
                continue;
            }
            self.seen.push(identity);
            let included =
                Source::decode(&path.to_string_lossy(), &source::read(&real)?, &options)?;
            self.open.push(real);
            self.add_included(&included, &path)?;
            self.open.pop();
            self.found.push(included);
        }
        Ok(())
    }

    /// The real path of a file that may be included. `written` is how the spec names it.
    fn admit(&self, path: &Path, written: &str) -> Result<PathBuf, String> {
        let outside = || {
            format!("{written:?} is outside the spec's folder; move it in, and name it from there")
        };
        if Path::new(written).has_root() {
            return Err(outside());
        }
        let real = match path.canonicalize() {
            Ok(real) if real.starts_with(&self.folder) => real,
            Err(error) if !written.contains("..") => {
                return Err(format!("{written:?} cannot be read: {error}"));
            }
            Err(_) => return Err(format!("{written:?} is not a file in the spec's folder")),
            Ok(_) => return Err(outside()),
        };
        if !real.is_file() {
            Err(format!("{written:?} is not a file"))
        } else if self.open.contains(&real) {
            Err(format!("{written:?} includes itself, by way of this file"))
        } else if self.open.len() > MAX_DEPTH || self.seen.len() == MAX_FILES {
            Err(format!("a spec includes {MAX_FILES} files at most, and {MAX_DEPTH} deep"))
        } else {
            Ok(real)
        }
    }
}

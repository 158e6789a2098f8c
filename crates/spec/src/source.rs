//! A spec's text, with that of the files which it includes.

use crate::document::{Content, Node};
use crate::{Error, ErrorKind, ReadOptions, Reading};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

/// The largest spec, in bytes.
const MAX_BYTES: usize = 32 << 20;

#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    pub root: Node,
    /// Those that it includes, and those that they do.
    pub included: Arc<[Source]>,
    /// For a sheet, which `text` was written from.
    pub reading: Option<Arc<Reading>>,
}

/// A fault in the spec of this name.
pub(crate) fn in_spec(name: &str, error: Error) -> Error {
    error.of_kind(ErrorKind::Spec).in_file(name)
}

impl Source {
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        check_size(name, text.len())?;
        let text = text.trim_start_matches('\u{feff}');
        let root = Node::parse(text).map_err(|error| in_spec(name, error))?;
        Ok(Self {
            name: name.into(),
            text: text.into(),
            root,
            included: Arc::default(),
            reading: None,
        })
    }

    /// From a file's contents. The ending of `name` tells a sheet from TOML or JSON.
    pub fn decode(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Self, Error> {
        check_size(name, bytes.len())?;
        #[cfg(feature = "sheets")]
        if is_sheet(name, bytes) {
            let read = crate::sheet::read(name, bytes, options);
            let (keys, reading) = read.map_err(|error| in_spec(name, error))?;
            let source = Self::parse(name, &crate::layout::written(&keys))?;
            return Ok(Self { reading: Some(reading.into()), ..source });
        }
        if *options != ReadOptions::default() {
            let problem = "this is not a sheet, so it has no columns or tabs to name";
            return Err(in_spec(name, Error::new(problem)));
        }
        Self::parse(name, &text(name, bytes)?)
    }

    /// What an included file's top table is called: the file's name, without its folder and ending.
    pub fn stem(&self) -> String {
        Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// Turns a fault's keys into its file and line.
    pub fn locate(&self, mut error: fairdraw::Error) -> Error {
        if let [section, name, ..] = &error.path[..] {
            let defines = |source: &&Self| {
                source.root.child(section).and_then(|all| all.child(name)).is_some()
            };
            let is_top = |source: &&Self| section == "tables" && source.stem() == *name;
            if let Some(source) = [self].into_iter().chain(&*self.included).find(defines) {
                return source.locate_here(error);
            }
            if let Some(source) = self.included.iter().find(is_top) {
                error.path.drain(..2);
                return source.locate_here(error);
            }
        }
        self.locate_here(error)
    }

    pub fn locate_here(&self, error: fairdraw::Error) -> Error {
        if let Some(reading) = &self.reading {
            let place =
                reading.origin(&error.path).map_or(String::new(), |place| format!("{place}: "));
            return Error::new(place + &error.message).of_kind(error.kind).in_file(&self.name);
        }
        let node = self.root.nearest(&error.path);
        let is_on_value = matches!(node.content, Content::Scalar(_)) && !error.blames_key;
        let span = if is_on_value { &node.span } else { &node.key_span };
        let located = if std::ptr::eq(node, &self.root) {
            Error::new(error.message)
        } else {
            Error::at(&self.text, span.clone(), error.message)
        };
        located.of_kind(error.kind).in_file(&self.name)
    }
}

/// A `.txt` file may be either, so it is a sheet unless it is TOML or JSON.
#[cfg(feature = "sheets")]
fn is_sheet(name: &str, bytes: &[u8]) -> bool {
    let is_spec = || text(name, bytes).is_ok_and(|text| Node::parse(&text).is_ok());
    crate::grid::is_sheet(name) || (name.to_lowercase().ends_with(".txt") && !is_spec())
}

/// Whether the file at `path` would be loaded as a sheet.
#[cfg(feature = "sheets")]
pub fn is_sheet_file(path: &std::path::Path) -> bool {
    let text = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
    let bytes = text.then(|| std::fs::read(path).ok()).flatten();
    is_sheet(&path.to_string_lossy(), &bytes.unwrap_or_default())
}

fn text(name: &str, bytes: &[u8]) -> Result<String, Error> {
    #[cfg(feature = "sheets")]
    let bytes = crate::grid::decoded(bytes);
    let not_text = |_| in_spec(name, Error::new("this is not UTF-8 text; save it as UTF-8"));
    std::io::read_to_string(bytes).map_err(not_text)
}

/// Reads one byte past the limit, so that a file which is too big can be told.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let name = path.to_string_lossy();
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| in_spec(&name, Error::new(error)))?;
    check_size(&name, bytes.len())?;
    Ok(bytes)
}

fn check_size(name: &str, bytes: usize) -> Result<(), Error> {
    if bytes > MAX_BYTES {
        return Err(in_spec(name, Error::new(format!("a spec is at most {} MB", MAX_BYTES >> 20))));
    }
    Ok(())
}

use crate::document::{Content, Node};
use crate::file::{File, Roll};
use crate::question::{Claim, Names};
use crate::text::advice;
use crate::variants::Variants;
use crate::{Error, ErrorKind, build, inputs};
use fairdraw::presets::Preset;
use fairdraw::spawner::Level;
use fairdraw::{Randomizer, Seed, Step, Tree};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

/// The largest spec, in bytes.
const MAX_BYTES: usize = 32 << 20;

/// One enemy's or player's draws from a [`Spec`].
pub type Player = Randomizer<Tree<String>>;

/// A loaded and checked spec. It never changes, so any number of players can share it.
#[derive(Debug)]
pub struct Spec {
    pub(crate) source: Source,
    pub(crate) variants: Arc<Variants>,
    pub(crate) tree: Arc<Tree<String>>,
    promises: Vec<(String, Claim)>,
}

#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    pub root: Node,
}

impl Source {
    /// Turns a fault's keys into its line.
    pub fn locate(&self, error: fairdraw::Error) -> Error {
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

/// A fault in the spec of this name.
pub(crate) fn in_spec(name: &str, error: Error) -> Error {
    error.of_kind(ErrorKind::Spec).in_file(name)
}

impl Spec {
    /// From TOML, JSON or a preset's name.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let is_word =
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        if is_word { Self::preset(text) } else { Self::named("spec", text) }
    }

    /// As [`parse`](Self::parse), with a name for errors and reports.
    pub fn named(name: &str, text: &str) -> Result<Self, Error> {
        if text.len() > MAX_BYTES {
            return Err(in_spec(name, too_big()));
        }
        let text = text.trim_start_matches('\u{feff}');
        let root = Node::parse(text).map_err(|error| in_spec(name, error))?;
        let source = Source { name: name.into(), text: text.into(), root };
        let (variants, promises) = check(&source.root).map_err(|error| source.locate(error))?;
        Ok(Self { source, tree: variants.base(), variants, promises })
    }

    pub(crate) fn file(&self) -> &File {
        &self.variants.file
    }

    /// A built-in randomizer.
    pub fn preset(name: &str) -> Result<Self, Error> {
        #[cfg(feature = "toml")]
        let text =
            crate::presets::preset_toml(name).map_err(|error| error.of_kind(ErrorKind::Spec))?;
        #[cfg(not(feature = "toml"))]
        let text = format!("{{\"preset\": {name:?}}}");
        Self::named(name, &text)
    }

    /// From a preset's name, or the path of a TOML or JSON file or of a sheet.
    pub fn load(preset_or_path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = preset_or_path.as_ref();
        let name = path.to_string_lossy();
        if Preset::named(&name).is_some() {
            return Self::preset(&name);
        }
        if path.extension().is_none() && !path.exists() {
            let advice = advice(&name, Preset::ALL.iter().map(|preset| preset.name));
            let problem = format!("there is no file or preset {name:?}; {advice}");
            return Err(Error::new(problem).of_kind(ErrorKind::Spec));
        }
        Self::from_bytes(&name, &read(path)?)
    }

    /// From a CSV, TSV or xlsx file of weights. `sheet` picks one of a workbook's sheets.
    #[cfg(feature = "sheets")]
    pub fn load_sheet(path: &Path, sheet: Option<&str>) -> Result<Self, Error> {
        crate::sheet::load(&path.to_string_lossy(), &read(path)?, sheet)
    }

    /// From a file's contents. The ending of `name` tells a sheet from TOML or JSON.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > MAX_BYTES {
            return Err(in_spec(name, too_big()));
        }
        #[cfg(feature = "sheets")]
        if crate::grid::is_sheet(name) {
            return crate::sheet::load(name, bytes, None);
        }
        #[cfg(feature = "sheets")]
        let bytes = crate::grid::decoded(bytes);
        let not_text = |_| in_spec(name, Error::new("this is not UTF-8 text; save it as UTF-8"));
        Self::named(name, &std::io::read_to_string(bytes).map_err(not_text)?)
    }

    /// A new player. The same spec and seed give the same draws everywhere.
    pub fn randomizer(&self, seed: impl Into<Seed>) -> Player {
        Randomizer::shared(self.tree.clone(), seed)
    }

    /// The tables, with every input at its default.
    pub fn tree(&self) -> &Arc<Tree<String>> {
        &self.tree
    }

    /// The whack-a-mole level on one of this spec's trees, if it has a `[spawner]`.
    pub fn level(&self, tree: &Arc<Tree<String>>) -> Result<Arc<Level<Tree<String>>>, Error> {
        let missing = || Error::new("this spec has no [spawner] section").in_file(self.name());
        let level = build::level(self.file().extras.spawner.as_ref().ok_or_else(missing)?, tree);
        level.map(Arc::new).map_err(|error| self.source.locate(error.under("spawner")))
    }

    /// Refuses a plain draw from a spec that has only drops.
    #[inline]
    pub fn check_drawable(&self) -> Result<(), Error> {
        if self.tree.has_top() { Ok(()) } else { Err(only_drops()) }
    }

    /// The most rolls in a drop.
    pub fn drop_size(&self, name: &str) -> Result<usize, Error> {
        let drops = &self.file().extras.drops;
        let drop = drops.get(name).ok_or_else(|| unknown_drop(name, drops.keys()))?;
        Ok(drop.rolls.values().map(Roll::times).sum::<u64>() as usize)
    }

    /// Whether there is a `[spawner]`.
    pub fn has_spawner(&self) -> bool {
        self.file().extras.spawner.is_some()
    }

    /// The items and tables.
    pub fn names(&self) -> &Names {
        &self.variants.names
    }

    /// Each promise, as written and as read.
    pub fn promises(&self) -> &[(String, Claim)] {
        &self.promises
    }

    /// The file's or preset's name.
    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// The spec as JSON, however it was written.
    pub fn json(&self) -> serde_json::Value {
        self.source.root.value()
    }

    /// The TOML or JSON. A sheet has been turned into TOML.
    pub fn text(&self) -> &str {
        &self.source.text
    }
}

/// Reads one byte past the limit, so that a file which is too big can be told.
fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let fault = |error: Error| in_spec(&path.to_string_lossy(), error);
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| fault(Error::new(error)))?;
    if bytes.len() > MAX_BYTES {
        return Err(fault(too_big()));
    }
    Ok(bytes)
}

/// The refusal of a drop's name that is not among the `known` ones.
pub fn unknown_drop<'a>(name: &str, known: impl IntoIterator<Item = &'a String>) -> Error {
    Error::new(format!("there is no drop {name:?}; {}", advice(name, known)))
}

#[cold]
fn only_drops() -> Error {
    Error::new("this spec has only drops, so roll one of them")
}

fn too_big() -> Error {
    Error::new(format!("a spec is at most {} MB", MAX_BYTES >> 20))
}

type Checked = (Arc<Variants>, Vec<(String, Claim)>);

fn check(root: &Node) -> Result<Checked, fairdraw::Error> {
    let file = File::read(root.value())?;
    let tree = build::tree(&file, &inputs::defaults(&file.extras.inputs)?, None)?;
    if let Some(spawner) = &file.extras.spawner {
        build::level(spawner, &Arc::new(tree.clone())).map_err(|error| error.under("spawner"))?;
    }
    let names = Names::new(tree.items(), tree.groups());
    let drops = &file.extras.drops;
    let promise = |(number, text): (usize, &String)| {
        let problem = match names.claim(text) {
            Ok(Claim { drop: Some(drop), .. }) if !drops.contains_key(&drop) => {
                unknown_drop(&drop, drops.keys()).message
            }
            Ok(claim) => return Ok((text.clone(), claim)),
            Err(error) => error.message,
        };
        Err(fairdraw::Error::at(number, problem).under("promises"))
    };
    let promises =
        file.extras.promises.iter().enumerate().map(promise).collect::<Result<_, _>>()?;
    Ok((Variants::new(file, names, tree), promises))
}

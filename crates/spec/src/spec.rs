use crate::file::File;
use crate::include::Merged;
use crate::layout::written;
use crate::question::{Claim, EACH_DROP, Names};
use crate::source::{self, Source, in_spec};
use crate::text::advice;
use crate::variants::Variants;
use crate::{Error, ErrorKind, ReadOptions, Reading, build, include, inputs, typed};
use fairdraw::presets::Preset;
use fairdraw::spawner::Level;
use fairdraw::{Catalog, Randomizer, Seed, Setting, Tree, Variants as _};
use serde_json::Value;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// One enemy's or player's draws from a [`Spec`].
pub type Player = Randomizer<Tree<String>>;

/// A loaded and checked spec. It never changes, so any number of players can share it.
#[derive(Clone, Debug)]
pub struct Spec {
    pub(crate) source: Arc<Source>,
    pub(crate) variants: Arc<Variants>,
    pub(crate) tree: Arc<Tree<String>>,
    pub(crate) promises: Vec<(String, Claim)>,
}

impl Spec {
    /// From TOML, JSON, a preset's name, dice such as `2d6+1`, or a chance such as `5%`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let is_word =
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        match Self::typed(text) {
            Some(spec) => spec,
            None if is_word => Self::preset(text),
            None => Self::named("spec", text),
        }
    }

    /// From TOML or JSON, with a name for errors and reports.
    pub fn named(name: &str, text: &str) -> Result<Self, Error> {
        Self::of_source(include::gather(Source::parse(name, text)?, None)?)
    }

    pub(crate) fn of_source(source: Source) -> Result<Self, Error> {
        let merged = include::merged(&source)?;
        let (variants, promises) = check(merged).map_err(|error| source.locate(error))?;
        Ok(Self { source: source.into(), tree: variants.base(), variants, promises })
    }

    /// `None` if the text looks like neither dice nor a chance.
    fn typed(text: &str) -> Option<Result<Self, Error>> {
        let keys = typed::keys(text)?.map_err(|error| in_spec(text, error.into()));
        Some(keys.and_then(|keys| Self::named(text, &written(&keys))))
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

    /// From a preset's name, or the path of a TOML or JSON file or of a sheet. Where there is no
    /// such file, it may also be dice or a chance, as for [`parse`](Self::parse).
    pub fn load(preset_or_path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = preset_or_path.as_ref();
        let name = path.to_string_lossy();
        if Preset::named(&name).is_some() {
            return Self::preset(&name);
        }
        if !path.exists() {
            if let Some(spec) = Self::typed(&name) {
                return spec;
            }
            if path.extension().is_none() || name.parse::<f64>().is_ok() {
                let advice = advice(&name, Preset::ALL.iter().map(|preset| preset.name));
                let problem = format!(
                    "there is no file or preset {name:?}; {advice} (dice are written like \
                     2d6+1 or 4d6kh3, and a chance like 5% or 1/512)"
                );
                return Err(Error::new(problem).of_kind(ErrorKind::Spec));
            }
        }
        Self::from_file(path, &ReadOptions::default())
    }

    /// As [`load`](Self::load), with `options` to settle what a sheet leaves open.
    pub fn load_with(
        preset_or_path: impl AsRef<Path>,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        if *options == ReadOptions::default() {
            return Self::load(preset_or_path);
        }
        Self::from_file(preset_or_path.as_ref(), options)
    }

    fn from_file(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        let source = Source::decode(&path.to_string_lossy(), &source::read(path)?, options)?;
        Self::of_source(include::gather(source, Some(path))?)
    }

    /// From a file's contents. The ending of `name` tells a sheet from TOML or JSON.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_with(name, bytes, &ReadOptions::default())
    }

    /// As [`from_bytes`](Self::from_bytes), with `options` to settle what a sheet leaves open.
    pub fn from_bytes_with(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Self, Error> {
        Self::of_source(include::gather(Source::decode(name, bytes, options)?, None)?)
    }

    /// How each sheet was read: the spec itself if it is one, and those that it includes.
    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        let sources = [&*self.source].into_iter().chain(&*self.source.included);
        sources.filter_map(|source| source.reading.as_deref())
    }

    /// The paths of the files that it includes, by way of others too.
    pub fn included_files(&self) -> impl Iterator<Item = &str> {
        self.source.included.iter().map(|source| source.name.as_str())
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
        let extras = &self.file().extras;
        let level = build::level(extras.spawner.as_ref().ok_or_else(missing)?, extras, tree);
        level.map(Arc::new).map_err(|error| self.source.locate(error.under("spawner")))
    }

    /// Refuses a plain draw from a spec that has only drops, or whose top table is played as one.
    #[inline]
    pub fn check_drawable(&self) -> Result<(), Error> {
        if self.tree.has_top() && self.tree.is_drawable() {
            Ok(())
        } else {
            Err(self.not_drawable())
        }
    }

    #[cold]
    fn not_drawable(&self) -> Error {
        Error::new(match self.tree.main_drop() {
            Some(_) => {
                "this table gives quantities or several things, so roll it as the drop \"main\""
            }
            None => "this spec has only drops, so roll one of them",
        })
    }

    /// The most things in a drop, with every input at its default. [`drop_size`] has it for a player.
    pub fn drop_size(&self, name: &str) -> Result<usize, Error> {
        drop_size(&self.tree, name)
    }

    /// The labels, tags and values of its items and tables.
    pub fn catalog(&self) -> &Catalog {
        self.tree.catalog()
    }

    /// The catalog's label for an item or a table, or else its name.
    pub fn label(&self, name: &str) -> Result<&str, Error> {
        Ok(self.catalog().label(&self.names().all()[self.names().find(name)?]))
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

    /// The spec as JSON, however it was written, with all that it includes.
    pub fn json(&self) -> Value {
        include::merged(&self.source).expect("it has been merged before").keys
    }

    /// The TOML or JSON. A sheet has been turned into TOML.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// As [`text`](Self::text), in one file with all that it includes.
    pub fn whole_text(&self) -> String {
        if self.source.included.is_empty() { self.text().into() } else { written(&self.json()) }
    }
}

/// The most things that one of a tree's drops can give.
pub fn drop_size(tree: &Tree<String>, name: &str) -> Result<usize, Error> {
    match tree.drop_named(name) {
        Some(drop) => Ok(drop.most_rolls as usize),
        None => Err(unknown_drop(name, tree.drops().iter().map(|drop| &drop.name))),
    }
}

/// The positions of the drops that a claim's opening stands for.
pub fn drops_named(tree: &Tree<String>, name: &str) -> Result<Range<usize>, Error> {
    let names = || tree.drops().iter().map(|drop| &drop.name);
    match names().position(|known| known == name) {
        Some(place) => Ok(place..place + 1),
        None if name != EACH_DROP => Err(unknown_drop(name, names())),
        None if tree.drops().is_empty() => Err(Error::new("this spec has no drops")),
        None => Ok(0..tree.drops().len()),
    }
}

/// The refusal of a drop's name that is not among the `known` ones.
pub fn unknown_drop<'a>(name: &str, known: impl IntoIterator<Item = &'a String>) -> Error {
    Error::new(format!("there is no drop {name:?}; {}", advice(name, known)))
}

type Checked = (Arc<Variants>, Vec<(String, Claim)>);

fn check(Merged { keys, spare_tables }: Merged) -> Result<Checked, fairdraw::Error> {
    let file = File { spare_tables, ..File::read(keys)? };
    let tree = build::tree(&file, &inputs::defaults(&file.extras.inputs)?, None)?;
    if let Some(spawner) = &file.extras.spawner {
        let level = build::level(spawner, &file.extras, &Arc::new(tree.clone()));
        level.map_err(|error| error.under("spawner"))?;
    }
    let variants = Variants::new(file, Names::of(&tree), tree);
    let promises = if cfg!(feature = "promises") { promises(&variants)? } else { Vec::new() };
    Ok((variants, promises))
}

/// Checks `focus` too, which is in the same language.
fn promises(variants: &Arc<Variants>) -> Result<Vec<(String, Claim)>, fairdraw::Error> {
    for (number, name) in variants.names.catalog().focus.iter().enumerate() {
        let in_place = |error: Error| fairdraw::Error::at(number, error.message).under("focus");
        variants.names.set(name).map_err(in_place)?;
    }
    let mut promises = Vec::new();
    for (number, text) in variants.file.extras.promises.iter().enumerate() {
        let in_place = |error: Error| fairdraw::Error::at(number, error.message).under("promises");
        promises.push((text.clone(), promise(variants, text).map_err(in_place)?));
    }
    Ok(promises)
}

fn promise(variants: &Arc<Variants>, text: &str) -> Result<Claim, Error> {
    let claim = variants.names.claim(text)?;
    if let Some(drop) = &claim.drop {
        drops_named(&variants.base(), drop)?;
    }
    for stretch in claim.question.stretches() {
        variants
            .clone()
            .exactly(&Setting { inputs: stretch.inputs.clone(), ..Setting::default() })?;
    }
    Ok(claim)
}

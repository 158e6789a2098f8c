//! A spec's tree under each setting of its inputs and exclusions, built once and shared.

use crate::file::File;
use crate::question::Names;
use crate::text::advice;
use crate::{Input, build, describe};
use fairdraw::{Error, ErrorKind, Setting, Tree};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// How many entries, over all settings, are kept built.
const MAX_CACHED_ENTRIES: usize = 1_000_000;
const MAX_CACHED_SETTINGS: usize = 20_000;

/// The trees that it hands out point back to it. Those that it keeps do not, so it can be freed.
#[derive(Debug)]
pub(crate) struct Variants {
    pub file: File,
    pub names: Names,
    /// Under the default setting.
    base: Tree<String>,
    built: Mutex<HashMap<Setting, Built>>,
}

#[derive(Debug)]
struct Built {
    tree: Tree<String>,
    /// The copy that was handed out, so that players under one setting share it.
    in_use: Weak<Tree<String>>,
}

/// One input with its value, or one exclusion.
enum Part<'a> {
    Input(&'a String, i64),
    Excluded(&'a String),
}

fn refusal(problem: String) -> Error {
    Error::new(problem).of_kind(ErrorKind::Input)
}

impl Variants {
    pub fn new(file: File, names: Names, base: Tree<String>) -> Arc<Self> {
        let by_default = Built { tree: base.clone(), in_use: Weak::new() };
        let built = Mutex::new([(base.setting().clone(), by_default)].into());
        Arc::new(Self { file, names, base, built })
    }

    fn built(&self) -> MutexGuard<'_, HashMap<Setting, Built>> {
        self.built.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Under the default setting.
    pub fn base(self: &Arc<Self>) -> Arc<Tree<String>> {
        self.known(self.base.setting()).expect("the default setting is never forgotten")
    }

    pub fn input(&self, name: &str) -> Result<Input, Error> {
        let inputs = &self.file.extras.inputs;
        inputs.get(name).copied().ok_or_else(|| {
            refusal(format!("there is no input {name:?}; {}", advice(name, inputs.keys())))
        })
    }

    /// The tree for a setting that has been asked for before.
    fn known(self: &Arc<Self>, setting: &Setting) -> Option<Arc<Tree<String>>> {
        let mut built = self.built();
        let Built { tree, in_use } = built.get_mut(setting)?;
        Some(in_use.upgrade().unwrap_or_else(|| {
            let shared = tree.with_variants(self.clone()).into();
            *in_use = Arc::downgrade(&shared);
            shared
        }))
    }

    /// `setting`, with the defaults of the inputs that it leaves out.
    fn completed(&self, setting: &Setting) -> Setting {
        let mut whole = self.base.setting().clone();
        whole.extend(setting);
        whole
    }

    /// The tree for a setting whose names are known, and whose values are in range.
    fn build(self: &Arc<Self>, setting: &Setting) -> Result<Arc<Tree<String>>, Error> {
        let tree = build::tree(&self.file, &self.completed(setting), Some(&self.base))?;
        let shared = tree.with_variants(self.clone()).into();
        let mut built = self.built();
        if built.len() >= (MAX_CACHED_ENTRIES / self.names.all().len()).min(MAX_CACHED_SETTINGS) {
            built.retain(|setting, _| setting == self.base.setting());
        }
        built.insert(setting.clone(), Built { tree, in_use: Arc::downgrade(&shared) });
        Ok(shared)
    }

    /// Adds to a tree's setting as many of `parts` as it can take, halving where not all fit.
    fn widened(self: &Arc<Self>, tree: Arc<Tree<String>>, parts: &[Part]) -> Arc<Tree<String>> {
        let mut setting = tree.setting().clone();
        for part in parts {
            match *part {
                Part::Input(name, value) => _ = setting.inputs.insert(name.clone(), value),
                Part::Excluded(name) => _ = setting.excluded.insert(name.clone()),
            }
        }
        if setting == *tree.setting() {
            return tree;
        }
        match self.known(&setting).or_else(|| self.build(&setting).ok()) {
            Some(wider) => wider,
            None if parts.len() == 1 => tree,
            None => {
                let (first, second) = parts.split_at(parts.len() / 2);
                self.widened(self.widened(tree, first), second)
            }
        }
    }
}

impl fairdraw::Variants<String> for Variants {
    fn exactly(self: Arc<Self>, wanted: &Setting) -> Result<Arc<Tree<String>>, Error> {
        if let Some(tree) = self.known(wanted) {
            return Ok(tree);
        }
        for (name, &value) in &wanted.inputs {
            let Input { min, max, .. } = self.input(name)?;
            if !(min..=max).contains(&value) {
                let problem = format!("{name} = {value} is outside its range, {min} to {max}");
                return Err(refusal(problem));
            }
        }
        for name in &wanted.excluded {
            self.check_name(name)?;
        }
        self.build(wanted).map_err(|error| {
            let setting = describe(&self.completed(wanted));
            let message = format!("with {setting}: {}", error.message);
            Error { kind: ErrorKind::Input, message, ..error }
        })
    }

    fn check_name(&self, name: &str) -> Result<(), Error> {
        self.names.find(name).map(drop).map_err(|error| refusal(error.message))
    }

    fn nearest(self: Arc<Self>, wanted: &Setting) -> Arc<Tree<String>> {
        let inputs = wanted.inputs.iter().filter_map(|(name, &value)| {
            let &Input { min, max, .. } = self.file.extras.inputs.get(name)?;
            Some(Part::Input(name, value.clamp(min, max)))
        });
        let excluded = wanted.excluded.iter().filter(|name| self.names.get(name).is_some());
        let parts: Vec<Part> = inputs.chain(excluded.map(Part::Excluded)).collect();
        self.widened(self.base(), &parts)
    }
}

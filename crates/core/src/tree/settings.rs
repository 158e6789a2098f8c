//! Setting a player's inputs and exclusions, where the tree has come from a spec.

use super::Tree;
use crate::{Error, ErrorKind, Named, Randomizer, Setting};
use alloc::sync::Arc;
use core::fmt::Debug;

/// Builds the same tables under other inputs and exclusions. Specs implement this.
pub trait Variants<T>: Debug + Send + Sync {
    /// The tree for `wanted`, or why there is none.
    fn exactly(self: Arc<Self>, wanted: &Setting) -> Result<Arc<Tree<T>>, Error>;

    /// The tree for as much of `wanted` as can be had.
    fn nearest(self: Arc<Self>, wanted: &Setting) -> Arc<Tree<T>>;

    /// Refuses a name that is neither an item nor a table.
    fn check_name(&self, name: &str) -> Result<(), Error>;
}

impl<T: Named, R> Randomizer<Tree<T>, R> {
    /// Sets one of the spec's inputs. Counts carry over. A refusal changes nothing.
    pub fn set_input(&mut self, name: &str, value: i64) -> Result<(), Error> {
        self.change_setting(|setting| _ = setting.inputs.insert(name.into(), value))?;
        self.supersede(name);
        Ok(())
    }

    /// Makes an item or a table count as 0, or count again. A refusal changes nothing.
    pub fn set_excluded(&mut self, name: &str, excluded: bool) -> Result<(), Error> {
        self.variants()?.check_name(name)?;
        self.change_setting(|setting| {
            if excluded {
                setting.excluded.insert(name.into());
            } else {
                setting.excluded.remove(name);
            }
        })?;
        self.supersede(name);
        Ok(())
    }

    /// Sets several inputs and exclusions at once, and leaves the others as they are.
    pub fn add_setting(&mut self, more: &Setting) -> Result<(), Error> {
        self.change_setting(|setting| setting.extend(more))?;
        for name in more.inputs.keys().chain(&more.excluded) {
            self.supersede(name);
        }
        Ok(())
    }

    fn change_setting(&mut self, edit: impl FnOnce(&mut Setting)) -> Result<(), Error> {
        let mut setting = self.rule.setting().clone();
        edit(&mut setting);
        let tree = self.variants()?.clone().exactly(&setting)?;
        self.switch(tree);
        Ok(())
    }

    fn variants(&self) -> Result<&Arc<dyn Variants<T>>, Error> {
        let problem = "only a spec has inputs and exclusions; build another tree, and switch to it";
        self.rule.variants.as_ref().ok_or_else(|| Error::new(problem).of_kind(ErrorKind::Input))
    }
}

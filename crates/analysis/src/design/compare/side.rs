use crate::{Budget, Error, Model};
use fairdraw::Setting;
use fairdraw_spec::Part;
use std::sync::Arc;

/// A unit of one spec, with the given inputs and the defaults of the others.
pub struct Side {
    pub part: Part,
    pub model: Arc<Model>,
}

impl Side {
    pub fn new(part: Part, fixed: &Setting, budget: &Budget) -> Result<Self, Error> {
        let model = Model::of_part(&part, &part.player(fixed)?, budget)?.into();
        Ok(Self { part, model })
    }

    /// At its own setting, that is its own model, which has worked much out already. `None` if the
    /// spec refuses the setting, as a game cannot then be in it.
    pub fn model_at(&self, setting: &Setting, budget: &Budget) -> Option<Arc<Model>> {
        let player = self.part.player(setting).ok()?;
        if self.model.player.as_ref()?.rule().setting() == player.rule().setting() {
            return Some(self.model.clone());
        }
        Model::of_part(&self.part, &player, budget).ok().map(Arc::new)
    }

    /// Those of `names` that it has.
    pub fn known_names(&self, names: &[String]) -> Vec<String> {
        names.iter().filter(|name| self.model.names.set(name).is_ok()).cloned().collect()
    }
}

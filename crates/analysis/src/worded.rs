//! The results that carry sentences: each is worked out by a lower layer, and then worded.

use crate::audit::log::Log;
use crate::report::sentences::Worded;
use crate::{
    Audit, AuditOptions, Budget, Check, Comparison, Error, Fit, Identification, Model, Odds,
};
use crate::{Picture, PictureOptions, Progress, SavesCheck, Situation, Skill, audit, design};
use fairdraw::Seed;
use fairdraw_spec::{Player, Spec};
use std::sync::Arc;

impl Model {
    /// The whole picture, exact wherever it can be.
    pub fn analyze(&self, options: &PictureOptions) -> Result<Picture, Error> {
        design::picture::analyze(self, options).map(Worded::worded)
    }

    /// The same picture counted from real draws, beside the exact one. Uses every core.
    pub fn simulate(
        &self,
        draws: u64,
        seed: Seed,
        options: &PictureOptions,
        progress: &Progress,
    ) -> Result<Picture, Error> {
        design::picture::simulate(self, draws, seed, options, progress).map(Worded::worded)
    }

    /// One verdict on a log, with a false-alarm rate of 1% at most.
    pub fn audit(
        &self,
        log: &Log,
        options: AuditOptions,
        progress: &Progress,
    ) -> Result<Audit, Error> {
        audit::audit(self, log, options, progress).map(Worded::worded)
    }
}

/// The whole picture of one `drop`, or else of the top table, its level and every drop. `skills` are
/// those of the players to try a level with, if not the typical ones.
pub fn analyze(
    spec: &Spec,
    player: &Player,
    drop: Option<&str>,
    options: &PictureOptions,
    skills: Option<&[Skill]>,
    budget: &Budget,
) -> Result<Picture, Error> {
    design::picture::analyze_spec(spec, player, drop, options, skills, budget).map(Worded::worded)
}

/// Checks every promise, for every constant value of the inputs that the situation leaves free.
pub fn check(
    spec: &Spec,
    situation: &Situation,
    budget: &Budget,
    progress: &Progress,
) -> Result<Check, Error> {
    design::check::check(spec, situation, budget, progress).map(Worded::worded)
}

/// Checks that no save made under `old` loses a pity count or a counter under `new`.
pub fn check_saves(old: &Spec, new: &Spec, progress: &Progress) -> Result<SavesCheck, Error> {
    design::patch::check_saves(old, new, progress).map(Worded::worded)
}

/// Compares each spec with the first. Each takes the inputs and exclusions that it has.
pub fn compare(
    specs: &[&Spec],
    situation: &Situation,
    options: &PictureOptions,
    budget: &Budget,
) -> Result<Comparison, Error> {
    design::compare::compare(specs, situation, options, budget).map(Worded::worded)
}

/// The disclosure for a player's inputs and exclusions, for one `drop` or else for everything.
pub fn odds(
    spec: &Spec,
    player: &Player,
    drop: Option<&str>,
    budget: &Budget,
) -> Result<Odds, Error> {
    design::odds::odds(spec, player, drop, budget).map(Worded::worded)
}

/// Ranks `models` by how probable the log makes them. With none, ranks the presets, if the log holds
/// their pieces, and plain models fitted to it, each within `budget`.
pub fn identify(
    log: &Log,
    models: Vec<Arc<Model>>,
    options: AuditOptions,
    budget: &Budget,
    progress: &Progress,
) -> Result<Identification, Error> {
    let field = audit::Field { has_usual: models.is_empty(), models };
    audit::identify(log, field, options, budget, progress).map(Worded::worded)
}

/// Weights, a Markov chain or a bag, whichever explains the log best for its number of parameters.
pub fn fit(
    log: &Log,
    options: AuditOptions,
    budget: &Budget,
    progress: &Progress,
) -> Result<Fit, Error> {
    audit::fit(log, options, budget, progress).map(Worded::worded)
}

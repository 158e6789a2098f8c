//! The results that carry sentences: each is worked out by a lower layer, and then worded.

use crate::audit::log::Log;
use crate::report::sentences::Worded;
use crate::{Audit, AuditOptions, Comparison, Error, Identification, Model, Odds, Picture};
use crate::{PictureOptions, Progress, audit, design};
use fairdraw::{Seed, Setting};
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

/// Compares each spec with the first. Each takes the parts of `setting` that it has.
pub fn compare(
    specs: &[&Spec],
    setting: &Setting,
    drop: Option<&str>,
    options: &PictureOptions,
) -> Result<Comparison, Error> {
    design::compare::compare(specs, setting, drop, options).map(Worded::worded)
}

/// The disclosure for a player's inputs and exclusions, per draw or per `drop`.
pub fn odds(name: &str, player: &Player, drop: Option<&str>) -> Result<Odds, Error> {
    design::odds::odds(name, player, drop).map(Worded::worded)
}

/// Ranks `models` by how probable the log makes them. With none, ranks the presets, if the log holds
/// their pieces, and plain models fitted to it.
pub fn identify(
    log: &Log,
    models: Vec<Arc<Model>>,
    options: AuditOptions,
    progress: &Progress,
) -> Result<Identification, Error> {
    audit::identify(log, models, options, progress).map(Worded::worded)
}

//! Whether an edit of a spec costs any player their progress.

use crate::{Error, Progress, Standing};
use fairdraw::{Change, ChangeKind, Setting, Table};
use fairdraw_spec::{Cases, Spec};
use serde::Serialize;

/// What becomes of every save that an older spec can have made.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SavesCheck {
    /// The older spec's name.
    pub from: String,
    /// Proved if every save loads, and loses no progress that is not retired.
    pub status: Standing,
    /// The progress that some save loses.
    pub losses: Vec<Change>,
    /// What some save is refused with, or why nothing is proved.
    pub reason: Option<String>,
    #[serde(skip)]
    pub(crate) has_too_many_settings: bool,
}

/// Checks that no save made under `old` loses a pity count or a counter under `new`.
pub fn check_saves(old: &Spec, new: &Spec, progress: &Progress) -> Result<SavesCheck, Error> {
    // Inputs change what a save can hold only through the counters of rules.
    let has_rules = old.tree().nodes().iter().any(|node| matches!(node.table, Table::Rules(_)));
    let whole = has_rules.then(|| old.whole_part(None));
    let dependence = whole.as_ref().map(|whole| whole.dependence());
    let Cases { list: cases, is_every, .. } = Cases::of(dependence.as_slice(), &Setting::default());

    let checked = |status, losses, reason| SavesCheck {
        from: old.name().into(),
        status,
        losses,
        reason,
        has_too_many_settings: !is_every,
    };
    let mut doubt = None;
    progress.begin(cases.len() as u64);
    // A game cannot have been in a setting that its spec refuses.
    for before in cases.iter().filter_map(|case| old.tree_for(&case.setting).ok()) {
        let changes = match new.tree().losses_from(&before) {
            Ok(changes) => changes,
            Err(refusal) => {
                return Ok(checked(Standing::Broken, Vec::new(), Some(refusal.to_string())));
            }
        };
        let (doubts, losses): (Vec<_>, Vec<_>) =
            changes.into_iter().partition(|change| change.kind == ChangeKind::Edited);
        if !losses.is_empty() {
            return Ok(checked(Standing::Broken, losses, None));
        }
        doubt = doubt.or(doubts.first().map(Change::to_string));
        progress.advance(1)?;
    }
    let status = if doubt.is_none() && is_every { Standing::Proved } else { Standing::NotProved };
    Ok(checked(status, Vec::new(), doubt))
}

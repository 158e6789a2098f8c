//! Saving a randomizer, and loading it into the same rule or an edited one.

mod carried;
mod change;
mod counters;
mod fields;
mod hex;
mod loader;
mod losses;
mod pairing;
mod progress;
mod renames;
mod saveable;
mod stored;
mod tables;

pub use change::{Change, ChangeKind};
pub use renames::Renames;
pub use saveable::Saveable;
pub use stored::{Definition, Stored};

pub(crate) use carried::Carried;
pub(crate) use hex::Hex;
pub(crate) use loader::Loader;
pub(crate) use progress::Sort;
pub(crate) use saveable::{
    NamedTable, Persist, check_distinct, entries_by_name, fingerprint_and_shape,
};
pub(crate) use tables::{SavedTable, Tables};

use crate::dice::Played;
use crate::digest::Digest;
use crate::{Error, ErrorKind, Generator, Randomizer, Setting};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use fields::Fields;
use rand_core::SeedableRng;
use saveable::save_tables;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

/// Format 2 adds `rules` and `carried`. A save that has neither is written in format 1.
const LATEST_FORMAT: u32 = 2;

/// The whole state of a [`Randomizer`], generator included, keyed by names. Store it with serde.
///
/// ```
/// use fairdraw::{Bag, Randomizer};
///
/// let mut pieces = Randomizer::new(Bag::of(["I", "J", "L"])?, 42);
/// let json = serde_json::to_string(&pieces.save()).unwrap();
/// let next = *pieces.draw();
///
/// let changes = pieces.load(&serde_json::from_str(&json).unwrap())?;
/// assert!(changes.is_empty());
/// assert_eq!(*pieces.draw(), next);
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// Large numbers are held as text, so a save passes through JavaScript unharmed. If two items
/// display alike, the save could not tell them apart, and serializing it fails.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save {
    #[serde(deserialize_with = "known_format")]
    format: u32,
    /// The generator's state, its spare bits and their number.
    dice: Hex<41>,
    #[serde(default)]
    setting: Setting,
    tables: Tables,
    checksum: Hex<8>,
    #[serde(default)]
    rules: Fingerprints,
    #[serde(default)]
    carried: Carried,
    /// Why it must not be stored.
    #[serde(skip)]
    fault: Option<Error>,
}

/// The fingerprints of what has no state of its own, so that an edit can be reported.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Fingerprints {
    drops: BTreeMap<String, Hex<8>>,
    level: Option<Hex<8>>,
}

impl Fingerprints {
    fn is_empty(&self) -> bool {
        self.drops.is_empty() && self.level.is_none()
    }
}

impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(fault) = &self.fault {
            return Err(ser::Error::custom(fault));
        }
        let mut fields = Fields::new(serializer, "Save", 7)?;
        fields.add("format", &self.format)?;
        fields.add("dice", &self.dice)?;
        fields.add_unless(self.setting.is_empty(), "setting", &self.setting)?;
        fields.add("tables", &self.tables)?;
        fields.add("checksum", &self.checksum)?;
        fields.add_unless(self.rules.is_empty(), "rules", &self.rules)?;
        fields.add_unless(self.carried.is_empty(), "carried", &self.carried)?;
        fields.end()
    }
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        format @ 1..=LATEST_FORMAT => Ok(format),
        other => Err(de::Error::custom(format!(
            "this save has format {other}, and this fairdraw reads up to format {LATEST_FORMAT}; \
             update fairdraw"
        ))),
    }
}

impl Save {
    /// The inputs and exclusions at the time of saving.
    pub fn setting(&self) -> &Setting {
        &self.setting
    }

    /// With the checksum that its contents should have.
    #[doc(hidden)]
    pub fn sealed(self) -> Self {
        Self { checksum: self.digest().short().into(), ..self }
    }

    /// The fingerprint of the level that it was made in, if it has one.
    pub(crate) fn level(&self) -> Option<Hex<8>> {
        self.rules.level
    }

    fn needs_format_2(&self) -> bool {
        !self.rules.is_empty() || !self.carried.is_empty()
    }

    /// Covers the meaning rather than the text, so that reformatting a save does no harm.
    pub(crate) fn digest(&self) -> Digest {
        let mut digest = Digest::default();
        digest.number(self.format.into()).bytes(&self.dice.0).setting(&self.setting);
        for (name, table) in &self.tables {
            table.digest(digest.bytes(name.as_bytes()));
        }
        if self.needs_format_2() {
            digest.number(self.rules.drops.len() as u64);
            for (name, fingerprint) in &self.rules.drops {
                digest.text(name).bytes(&fingerprint.0);
            }
            digest.bytes(&self.rules.level.unwrap_or_default().0);
            self.carried.digest(&mut digest);
        }
        digest
    }

    /// How the drops of `rule` differ from those that the save was made under.
    fn drop_changes(&self, rule: &impl Saveable) -> Vec<Change> {
        let drops: BTreeMap<&str, u64> = rule.drop_fingerprints().into_iter().collect();
        let change = |(name, &saved): (&String, &Hex<8>)| match drops.get(name.as_str()) {
            Some(&now) if saved == now.into() => None,
            Some(_) => Some(Change::of(name, ChangeKind::Edited, "has changed")),
            None => Some(Change::of(name, ChangeKind::Removed, "is gone")),
        };
        self.rules.drops.iter().filter_map(change).map(|change| change.called("drop")).collect()
    }
}

pub(crate) fn dice_to_hex(
    Played { generator, spare, spare_bits, .. }: &Played<Generator>,
) -> Hex<41> {
    let mut bytes = [*spare_bits as u8; 41];
    bytes[..32].copy_from_slice(&generator.state());
    bytes[32..40].copy_from_slice(&spare.to_le_bytes());
    Hex(bytes)
}

pub(crate) fn dice_from_hex(hex: Hex<41>) -> Result<Played<Generator>, Error> {
    let Hex([state @ .., a, b, c, d, e, f, g, h, spare_bits @ ..64]) = hex else {
        return Err(Error::at("dice", "this is not a generator's state").of_kind(ErrorKind::Save));
    };
    let spare = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
    Ok(Played { spare, spare_bits: spare_bits.into(), ..Played::new(Generator::from_seed(state)) })
}

pub(crate) fn edited() -> Error {
    Error::new("this save has been edited or damaged: its checksum does not match")
        .of_kind(ErrorKind::Save)
}

impl<S: Saveable> Randomizer<S> {
    /// The whole state.
    pub fn save(&self) -> Save {
        self.save_in_level(None)
    }

    pub(crate) fn save_in_level(&self, level: Option<u64>) -> Save {
        let drops = self.rule.drop_fingerprints().into_iter();
        let tables = save_tables(&*self.rule, &self.state);
        let unloadable = tables.values().find_map(|table| table.fault).map(Error::new);
        let mut save = Save {
            format: 1,
            dice: dice_to_hex(&self.dice),
            setting: self.rule.setting(),
            tables,
            checksum: Hex::default(),
            rules: Fingerprints {
                drops: drops.map(|(name, fingerprint)| (name.into(), fingerprint.into())).collect(),
                level: level.map(Hex::from),
            },
            carried: self.carried(),
            fault: self.rule.check_names().err().or(unloadable),
        };
        if save.needs_format_2() {
            save.format = 2;
        }
        save.sealed()
    }

    /// Goes on from a save, inputs and exclusions included. If the rule is unchanged, so are the draws.
    ///
    /// If it was edited, the list says what that changed, and what no longer has a place is carried
    /// along in later saves. A save whose progress may only have been renamed is refused; see
    /// [`Renames`]. An error changes nothing.
    pub fn load(&mut self, save: &Save) -> Result<Vec<Change>, Error> {
        let (loaded, changes) = Self::from_save(self.rule.clone(), save)?;
        *self = loaded;
        Ok(changes)
    }

    /// As [`load`](Self::load), with no randomizer to load into.
    pub fn from_save(rule: Arc<S>, save: &Save) -> Result<(Self, Vec<Change>), Error> {
        Self::open(&rule, save, |wanted| rule.clone().nearest(wanted))
    }

    /// `rule_for` gives the form of `base` to play, given the setting that the save asks for.
    pub(crate) fn open(
        base: &S,
        save: &Save,
        rule_for: impl FnOnce(&Setting) -> Arc<S>,
    ) -> Result<(Self, Vec<Change>), Error> {
        if save.checksum != save.digest().short().into() {
            return Err(edited());
        }
        base.check_names()?;
        if let Some(fault) = &save.fault {
            return Err(fault.clone().of_kind(ErrorKind::Save));
        }
        let dice = dice_from_hex(save.dice)?;
        let mut loader = Loader::new(base.renames(), save.carried.clone());

        let rule = if save.setting.is_empty() && save.carried.setting.is_empty() {
            rule_for(&save.setting)
        } else {
            loader.settle(base, &save.setting, rule_for)
        };

        let states = loader.load(&rule.tables(), &save.tables);
        let state = S::join(states.map_err(|error| error.of_kind(ErrorKind::Save))?);
        loader.check().map_err(|error| error.of_kind(ErrorKind::Save))?;
        let (carried, mut changes) = loader.finish();
        changes.extend(save.drop_changes(&*rule));
        Ok((Self { rule, state, dice, carried: carried.boxed() }, changes))
    }
}

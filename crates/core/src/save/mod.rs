//! Saving a randomizer, and loading it into the same rule or an edited one.

mod counters;
mod hex;
mod tables;

pub(crate) use hex::Hex;

pub(crate) use tables::{
    Persist, carry_over, entries_by_name, fingerprint, load_table, save_table,
};
pub use tables::{Saveable, SavedTable, Tables};

use crate::dice::Played;
use crate::digest::Digest;
use crate::{Error, Generator, Randomizer};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use rand_core::SeedableRng;
use serde::{Deserialize, Deserializer, Serialize, de};

const FORMAT: u32 = 1;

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
/// Large numbers are held as text, so a save passes through JavaScript unharmed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save {
    #[serde(deserialize_with = "known_format")]
    format: u32,
    /// The generator's state, its spare bits and their number.
    dice: Hex<41>,
    #[serde(default, skip_serializing_if = "Setting::is_empty")]
    setting: Setting,
    tables: Tables,
    checksum: Hex<8>,
}

/// What the game has set: the inputs, and the items it has excluded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setting {
    /// The value of each input.
    pub inputs: BTreeMap<String, i64>,
    /// The items that count as 0.
    pub excluded: BTreeSet<String>,
}

impl Setting {
    /// Whether there is no input and no exclusion.
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.excluded.is_empty()
    }
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT => Ok(FORMAT),
        other => Err(de::Error::custom(format!(
            "this save has format {other}, and this fairdraw reads format {FORMAT}; update fairdraw"
        ))),
    }
}

impl Save {
    /// The inputs and exclusions at the time of saving.
    pub fn setting(&self) -> &Setting {
        &self.setting
    }

    /// Covers the meaning rather than the text, so that reformatting a save does no harm.
    pub(crate) fn digest(&self) -> Digest {
        let mut digest = Digest::default();
        digest.number(self.format.into()).bytes(&self.dice.0);
        digest.named_numbers(&self.setting.inputs).number(self.setting.excluded.len() as u64);
        for name in &self.setting.excluded {
            digest.bytes(name.as_bytes());
        }
        for (name, table) in &self.tables {
            table.digest(digest.bytes(name.as_bytes()));
        }
        digest
    }
}

pub(crate) fn dice_to_hex(Played { generator, spare, spare_bits }: &Played<Generator>) -> Hex<41> {
    let mut bytes = [*spare_bits as u8; 41];
    bytes[..32].copy_from_slice(&generator.state());
    bytes[32..40].copy_from_slice(&spare.to_le_bytes());
    Hex(bytes)
}

pub(crate) fn dice_from_hex(hex: Hex<41>) -> Result<Played<Generator>, Error> {
    let Hex([state @ .., a, b, c, d, e, f, g, h, spare_bits @ ..64]) = hex else {
        return Err(Error::at("dice", "this is not a generator's state"));
    };
    let spare = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
    Ok(Played { generator: Generator::from_seed(state), spare, spare_bits: spare_bits.into() })
}

pub(crate) fn edited() -> Error {
    Error::new("this save has been edited or damaged: its checksum does not match")
}

impl<S: Saveable> Randomizer<S> {
    /// The whole state.
    pub fn save(&self) -> Save {
        let mut save = Save {
            format: FORMAT,
            dice: dice_to_hex(&self.dice),
            setting: self.rule.setting(),
            tables: self.rule.save_tables(&self.state),
            checksum: Hex::default(),
        };
        save.checksum = save.digest().short().into();
        save
    }

    /// Goes on from a save. If the rule is unchanged, so are the draws. If it was edited, what still
    /// applies is kept, and the rest is described in the list returned. An error changes nothing.
    pub fn load(&mut self, save: &Save) -> Result<Vec<String>, Error> {
        let (loaded, changes) = Self::from_save(self.rule.clone(), save)?;
        *self = loaded;
        Ok(changes)
    }

    /// As [`load`](Self::load), with no randomizer to load into.
    pub fn from_save(rule: Arc<S>, save: &Save) -> Result<(Self, Vec<String>), Error> {
        if save.checksum != save.digest().short().into() {
            return Err(edited());
        }
        let dice = dice_from_hex(save.dice)?;
        let mut changes = Vec::new();
        let state = rule.load_tables(&save.tables, &mut changes)?;
        Ok((Self { rule, state, dice }, changes))
    }
}

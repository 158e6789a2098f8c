use super::board::Board;
use super::{Object, Progress, Spawner};
use crate::save::{Hex, dice_from_hex, dice_to_hex, edited, entries_by_name};
use crate::{Change, ChangeKind, Error, Named, Randomizer, Save, Saveable, Seed};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// The whole state of a [`Spawner`], mid-level. Store it with serde.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LevelSave {
    /// Its format is that of the whole save.
    objects: Save,
    seed: Hex<16>,
    slot_dice: Hex<41>,
    progress: Progress,
    waiting: Option<String>,
    board: Vec<SavedObject>,
    /// The order of the free slots, which the next pick depends on.
    free: Vec<u32>,
    checksum: Hex<8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedObject {
    slot: u32,
    item: String,
    leaves: u64,
}

impl LevelSave {
    fn checksum(&self) -> u64 {
        let Progress { status, round, tick, nanos_into_tick, drawn, score } = self.progress;
        let progress = [status as u64, round, tick, nanos_into_tick, drawn, score.cast_unsigned()];
        let mut digest = self.objects.digest();
        digest.bytes(&self.seed.0).bytes(&self.slot_dice.0).numbers(progress.into_iter());
        digest.numbers(self.free.iter().map(|&slot| slot.into())).number(self.board.len() as u64);
        for SavedObject { slot, item, leaves } in &self.board {
            digest.number((*slot).into()).text(item).number(*leaves);
        }
        self.waiting.iter().fold(&mut digest, |digest, item| digest.text(item)).short()
    }
}

impl<S: Saveable> Spawner<S> {
    /// The whole state.
    pub fn save(&self) -> LevelSave {
        let name = |item: usize| self.objects.items()[item].name();
        let saved = |(object, slot): (&Option<Object>, u32)| {
            object.map(|Object { item, leaves }| SavedObject { slot, item: name(item), leaves })
        };
        let mut board: Vec<_> = self.slots().iter().zip(0..).filter_map(saved).collect();
        board.sort_by_key(|object| object.leaves);
        let mut save = LevelSave {
            objects: self.objects.save_in_level(Some(self.level.fingerprint())),
            seed: Hex(self.seed.0.to_be_bytes()),
            slot_dice: dice_to_hex(&self.slot_dice),
            progress: self.progress,
            waiting: self.waiting.map(name),
            board,
            free: self.board.free().to_vec(),
            checksum: Hex::default(),
        };
        save.checksum = save.checksum().into();
        save
    }

    /// Goes on from a save, as [`Randomizer::load`] does, except that the level keeps its inputs.
    pub fn load(&mut self, save: &LevelSave) -> Result<Vec<Change>, Error> {
        let Progress { tick, nanos_into_tick, .. } = save.progress;
        if save.checksum != save.checksum().into() || tick.max(nanos_into_tick) > 1 << 53 {
            return Err(edited());
        }
        let level = self.level.clone();
        let (objects, mut changes) =
            Randomizer::open(&*level.table, &save.objects, |_| level.table.clone())?;
        if save.objects.level().is_some_and(|saved| saved != level.fingerprint().into()) {
            changes.push(Change::new(
                ChangeKind::Edited,
                "the level's board, pace or scores have changed",
            ));
        }
        let slot_dice = dice_from_hex(save.slot_dice)?;

        let known = entries_by_name(objects.items());
        let find = |name: &String| {
            let renamed = || {
                let mut renames = level.table.renames().was.iter();
                renames.find_map(|(now, former)| known.get(now).filter(|_| former.contains(name)))
            };
            known.get(name).or_else(renamed).map(|&item| item as usize)
        };
        let mut board = Board::new(level.slots(), level.lifetimes.len());
        for SavedObject { slot, item: name, leaves } in &save.board {
            match (find(name), board.slots().get(*slot as usize)) {
                (Some(item), Some(None)) => {
                    let (queue, lifetime) = level.lifetime_of(item);
                    let leaves = (tick + lifetime).min(*leaves);
                    board.put(*slot as usize, Object { item, leaves }, queue);
                }
                _ => {
                    let text = format!("in slot {slot} no longer fits the level");
                    changes.push(Change::of(name, ChangeKind::Removed, text).losing(1));
                }
            }
        }
        board.list_free(&save.free);
        let waiting = save.waiting.as_ref().and_then(find);
        if let (Some(name), None) = (&save.waiting, waiting) {
            let text = "was waiting for a slot, and is no longer an item";
            changes.push(Change::of(name, ChangeKind::Removed, text).losing(1));
        }

        let seed = Seed(u128::from_be_bytes(save.seed.0));
        let progress = save.progress;
        *self = Self { level, objects, slot_dice, board, waiting, seed, progress };
        Ok(changes)
    }
}

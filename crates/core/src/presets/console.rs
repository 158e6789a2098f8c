use super::tgm3::Pool;
use super::{Piece, gameboy, nes, tgm3};
use crate::digest::Digest;
use crate::reduce::{Hints, Labels, Lump, Lumped, Memory, Target};
use crate::save::{Change, Persist, SavedTable, entries_by_name};
use crate::{Dice, Error, Named, Step, Table, TableState};
use alloc::vec;
use alloc::vec::Vec;

/// The games whose rule fits no general mechanism.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Title {
    /// The usual first-order model of NES Tetris.
    Nes,
    /// NES Tetris as the cartridge has it.
    NesCartridge,
    /// Game Boy Tetris.
    GameBoy,
    /// Tetris: The Grand Master 3.
    Tgm3,
}

/// One game's own rule for its seven pieces.
#[derive(Clone, Debug)]
pub struct Console<T> {
    game: Title,
    items: [T; 7],
}

/// What a [`Console`] remembers. Each game leaves alone what it does not use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConsoleState {
    pub(super) fresh: bool,
    /// Oldest first.
    pub(super) recent: [Piece; 4],
    pub(super) counter: u8,
    pub(super) pool: Pool,
}

impl<T> Console<T> {
    /// `items` stand for I, J, L, O, S, T and Z.
    pub fn new(game: Title, items: [T; 7]) -> Self {
        Self { game, items }
    }

    /// Whether it is TGM3, which deals from a pool.
    #[doc(hidden)]
    pub fn has_pool(&self) -> bool {
        self.game == Title::Tgm3
    }

    /// How many of the latest pieces the game uses.
    fn window(&self) -> usize {
        match self.game {
            Title::Nes | Title::NesCartridge => 1,
            Title::GameBoy => 2,
            Title::Tgm3 => 4,
        }
    }
}

pub(super) fn any_piece(dice: &mut impl Dice) -> Piece {
    Piece::ALL[dice.index(7)]
}

impl<T> Step for Console<T> {
    type Item = T;
    type State = ConsoleState;

    fn items(&self) -> &[T] {
        &self.items
    }

    fn start(&self) -> ConsoleState {
        ConsoleState { fresh: true, recent: tgm3::START, counter: 0, pool: Pool::START }
    }

    #[inline]
    fn step(&self, state: &mut ConsoleState, dice: &mut impl Dice) -> usize {
        let piece = match self.game {
            Title::Nes => nes::model(state, dice),
            Title::NesCartridge => nes::cartridge(state, dice),
            Title::GameBoy => gameboy::step(state, dice),
            Title::Tgm3 => tgm3::step(state, dice),
        };
        state.fresh = false;
        piece as usize
    }

    fn lumped(&self, state: &ConsoleState, labels: &Labels) -> Option<Lumped> {
        Lumped::single(self, state, labels)
    }

    fn hints(&self, _: &ConsoleState) -> Hints {
        let hints =
            Hints { comes: Some(vec![true; 7]), settling: Some(1000.0), ..Hints::default() };
        match self.game {
            Title::Tgm3 => Hints { memory: Some(Memory::Long), states: 14e6, ..hints },
            _ => hints,
        }
    }
}

impl<T> Lump for Console<T> {
    fn lump(&self, state: &ConsoleState, targets: &[Target]) -> (Table<Target>, TableState) {
        let lumped = Console::new(self.game, core::array::from_fn(|piece| targets[piece]));
        (lumped.into(), TableState::Console(*state))
    }
}

impl<T: Named> Persist for Console<T> {
    fn kind(&self) -> &'static str {
        match self.game {
            Title::Nes => "nes",
            Title::NesCartridge => "nes-cartridge",
            Title::GameBoy => "gameboy",
            Title::Tgm3 => "tgm3",
        }
    }

    fn fingerprint(&self, _: &mut Digest) {}

    fn save(&self, state: &ConsoleState, saved: &mut SavedTable) {
        saved.fresh = state.fresh;
        if !state.fresh {
            let name = |&piece: &Piece| Some(self.items[piece as usize].name());
            saved.recent = state.recent[4 - self.window()..].iter().map(name).collect();
        }
        saved.layout = match self.game {
            Title::Nes | Title::GameBoy => Vec::new(),
            Title::NesCartridge => vec![state.counter.into()],
            Title::Tgm3 => state.pool.numbers(),
        };
    }

    fn load(&self, saved: &SavedTable, _: &mut Vec<Change>) -> Result<ConsoleState, Error> {
        let mut state = ConsoleState { fresh: saved.fresh, ..self.start() };
        let known = entries_by_name(&self.items);
        let places = state.recent.iter_mut().rev().take(self.window());
        for (place, name) in places.zip(saved.recent.iter().rev()) {
            let piece = name.as_ref().and_then(|name| known.get(name));
            *place =
                Piece::ALL[*piece.ok_or(Error::at("recent", "these are not pieces"))? as usize];
        }
        let wrong = || Error::at("layout", "this is not a state of this game");
        match (self.game, saved.layout.as_slice()) {
            (_, []) => {}
            (Title::NesCartridge, &[counter @ 0..8]) => state.counter = counter as u8,
            (Title::Tgm3, numbers) => state.pool = Pool::from_numbers(numbers).ok_or_else(wrong)?,
            _ => return Err(wrong()),
        }
        Ok(state)
    }
}

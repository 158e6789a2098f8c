//! The Tetris randomizers. These are the games' rules on ideal dice, not the consoles' own
//! pseudo-random numbers.
//!
//! ```
//! use fairdraw::presets::{Piece, Preset};
//! use fairdraw::Randomizer;
//!
//! let mut pieces = Randomizer::new(Preset::TGM2.table::<Piece>(), 42);
//! assert_ne!(*pieces.draw(), Piece::S);
//! ```

mod console;
mod gameboy;
mod nes;
mod tgm3;

#[doc(hidden)]
pub use console::{Console, ConsoleState, Title};

use crate::{Bag, BagOptions, History, HistoryOptions, Table, Weighted};
use Piece::{I, J, L, O, S, T, Z};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Debug, Display};

/// A tetromino.
#[expect(missing_docs, reason = "each is named by its shape")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece {
    I,
    J,
    L,
    O,
    S,
    T,
    Z,
}

impl Piece {
    /// Every preset's items, in order.
    pub const ALL: [Self; 7] = [I, J, L, O, S, T, Z];
    /// The pieces that open a game of Tetris: The Grand Master.
    pub const TGM_OPENERS: [Self; 4] = [I, J, L, T];
}

impl Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Debug::fmt(self, f)
    }
}

impl From<Piece> for String {
    fn from(piece: Piece) -> Self {
        piece.to_string()
    }
}

/// A built-in randomizer.
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    /// Its name in specs and on the command line.
    pub name: &'static str,
    /// Where it is from and what it does.
    pub about: &'static str,
    /// How it is built.
    #[doc(hidden)]
    pub recipe: Recipe,
}

/// How a [`Preset`] is built.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Recipe {
    /// Equal weights.
    Uniform,
    /// A bag with this many of each piece.
    Bag(u64),
    /// A history whose window is as long as its start.
    History { rolls: u32, start: [Piece; 4], first: [Piece; 4] },
    /// A rule of its own.
    Console(Title),
}

macro_rules! presets {
    ($($constant:ident $name:literal $recipe:expr, $about:literal;)*) => {
        impl Preset {
            $(#[doc = $about]
            pub const $constant: Self = Self { name: $name, about: $about, recipe: $recipe };)*
            /// Every preset.
            pub const ALL: &[Self] = &[$(Self::$constant),*];
        }
    };
}
presets! {
    UNIFORM "uniform" Recipe::Uniform, "The 1984 original: independent and equal.";
    BAG_7 "7-bag" Recipe::Bag(1), "The standard since 2001: one of each piece, shuffled.";
    BAG_14 "14-bag" Recipe::Bag(2), "Two of each piece, shuffled.";
    BAG_63 "63-bag" Recipe::Bag(9), "The New Tetris: nine of each piece, shuffled.";
    BAG_105 "105-bag" Recipe::Bag(15), "Fifteen of each piece, shuffled.";
    NES "nes" Recipe::Console(Title::Nes), "The NES, as usually modelled: one reroll against a repeat.";
    NES_CARTRIDGE "nes-cartridge" Recipe::Console(Title::NesCartridge), "The NES as it really is: the reroll reuses bits, and a counter is added.";
    GAME_BOY "gameboy" Recipe::Console(Title::GameBoy), "The Game Boy: a faulty test against the last two pieces.";
    TGM1 "tgm1" Recipe::History { rolls: 4, start: [Z, Z, Z, Z], first: Piece::TGM_OPENERS }, "The Grand Master: four rolls to avoid the last four pieces.";
    TGM2 "tgm2" Recipe::History { rolls: 6, start: [Z, S, S, Z], first: Piece::TGM_OPENERS }, "The Grand Master 2: six rolls to avoid the last four pieces.";
    TGM3 "tgm3" Recipe::Console(Title::Tgm3), "The Grand Master 3: a pool that fills with the longest-awaited piece.";
}

impl Preset {
    /// The preset with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|preset| preset.name == name)
    }

    /// Its table, over [`Piece`] or any type that one converts into.
    pub fn table<P: From<Piece> + Ord + Debug>(&self) -> Table<P> {
        let pieces = Piece::ALL.map(|piece| (P::from(piece), 1));
        let list = |pieces: [Piece; 4]| Vec::from(pieces.map(P::from));
        let table = match self.recipe {
            Recipe::Uniform => Weighted::new(pieces).map(Table::from),
            Recipe::Bag(copies) => {
                Bag::with(pieces, BagOptions { copies, ..BagOptions::default() }).map(Table::from)
            }
            Recipe::History { rolls, start, first } => {
                let options = HistoryOptions {
                    rolls: Some(rolls),
                    start: list(start),
                    first: list(first),
                    ..HistoryOptions::window(start.len())
                };
                History::new(pieces, options).map(Table::from)
            }
            Recipe::Console(game) => Ok(Console::new(game, Piece::ALL.map(P::from)).into()),
        };
        table.expect("presets are valid")
    }
}

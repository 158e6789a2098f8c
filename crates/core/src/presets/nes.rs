//! NES Tetris (1989): a repeat, or the spare eighth face of the die, is rolled again once.

use super::Piece::{self, I, J, L, O, S, T, Z};
use super::console::{ConsoleState, any_piece};
use crate::Dice;

/// The pieces as the game numbers them.
const PIECES: [Piece; 7] = [T, J, Z, O, S, L, I];
/// The spawn ids of I, J, L, O, S, T and Z.
const SPAWN_IDS: [usize; 7] = [18, 7, 14, 10, 11, 2, 8];

/// The usual model, in which the second roll is independent of the first.
#[inline]
pub(super) fn model(state: &mut ConsoleState, dice: &mut impl Dice) -> Piece {
    if state.fresh {
        state.recent[3] = any_piece(dice);
    }
    let rolls = dice.index(64);
    deal(&mut state.recent[3], rolls % 8, rolls / 8)
}

/// The cartridge, where both rolls come from the same four bits and a counter shifts the first.
#[inline]
pub(super) fn cartridge(state: &mut ConsoleState, dice: &mut impl Dice) -> Piece {
    if state.fresh {
        state.recent[3] = any_piece(dice);
        state.counter = dice.below(8) as u8;
    }
    state.counter = (state.counter + 1) % 8;
    let bits = dice.index(16);
    deal(&mut state.recent[3], (bits + usize::from(state.counter)) % 8, bits / 2)
}

#[inline]
fn deal(previous: &mut Piece, roll: usize, reroll: usize) -> Piece {
    let second = PIECES[(reroll + SPAWN_IDS[*previous as usize]) % 7];
    let first = PIECES.get(roll).copied().unwrap_or(*previous);
    *previous = core::hint::select_unpredictable(first == *previous, second, first);
    *previous
}

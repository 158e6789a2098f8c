//! Game Boy Tetris (1989). It means to stop three of a kind, but tests with a bitwise OR.

use super::Piece::{self, I, J, L, O, S, T, Z};
use super::console::{ConsoleState, any_piece};
use crate::Dice;

/// The pieces as the game numbers them.
const PIECES: [Piece; 7] = [L, J, I, O, Z, S, T];
/// The numbers of I, J, L, O, S, T and Z.
const NUMBERS: [usize; 7] = [2, 1, 0, 3, 5, 6, 4];

#[inline]
pub(super) fn step(state: &mut ConsoleState, dice: &mut impl Dice) -> Piece {
    let [.., older, latest] = &mut state.recent;
    if state.fresh {
        (*older, *latest) = (any_piece(dice), any_piece(dice));
    }
    let (a, b) = (NUMBERS[*older as usize], NUMBERS[*latest as usize]);
    let mut candidate = dice.index(7);
    for _ in 1..3 {
        if a | b | candidate != a {
            break;
        }
        candidate = dice.index(7);
    }
    (*older, *latest) = (*latest, PIECES[candidate]);
    *latest
}

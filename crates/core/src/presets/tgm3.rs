//! Tetris: The Grand Master 3. Pieces come from a pool of 35 slots, and each slot that is used
//! is overwritten with the piece that has been waiting longest.

use super::Piece::{self, I, J, L, O, S, T, Z};
use super::console::ConsoleState;
use crate::Dice;
use alloc::vec::Vec;

pub(super) const START: [Piece; 4] = [Z, S, S, Z];
const SLOTS: u64 = 35;
const ALL_DEALT: u8 = 0x7f;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pool {
    /// How many slots hold each piece. Slots are picked uniformly, so their order is of no account.
    slots: [u8; 7],
    /// The longest-awaited piece first.
    waiting: [Piece; 7],
    /// One bit for each piece that the pool has dealt.
    dealt: u8,
}

impl Pool {
    pub const START: Self = Self { slots: [5; 7], waiting: [I, Z, S, J, L, O, T], dealt: 0 };

    fn pick(&self, dice: &mut impl Dice) -> Piece {
        Piece::ALL[dice.pick(SLOTS, self.slots[..6].iter().map(|&count| count.into()))]
    }

    fn overwrite(&mut self, piece: Piece) {
        self.slots[piece as usize] -= 1;
        self.slots[self.waiting[0] as usize] += 1;
    }

    pub fn numbers(&self) -> Vec<u32> {
        let waiting = self.waiting.map(|piece| piece as u8);
        self.slots.into_iter().chain(waiting).chain([self.dealt]).map(Into::into).collect()
    }

    pub fn from_numbers(numbers: &[u32]) -> Option<Self> {
        let bytes: Vec<u8> = numbers.iter().map(|&n| n.try_into().ok()).collect::<Option<_>>()?;
        let (&slots, rest) = bytes.split_first_chunk::<7>()?;
        let (waiting, &[dealt @ ..=ALL_DEALT]) = rest.split_first_chunk::<7>()? else {
            return None;
        };
        let full = slots.iter().map(|&count| u64::from(count)).sum::<u64>() == SLOTS;
        (full && (0..7).all(|piece| waiting.contains(&piece))).then(|| Self {
            slots,
            waiting: waiting.map(|piece| Piece::ALL[usize::from(piece)]),
            dealt,
        })
    }
}

#[inline]
pub(super) fn step(state: &mut ConsoleState, dice: &mut impl Dice) -> Piece {
    let [_, b, c, d] = state.recent;
    let piece = if state.fresh { Piece::TGM_OPENERS[dice.index(4)] } else { deal(state, dice) };
    state.recent = [b, c, d, piece];
    piece
}

fn deal(ConsoleState { recent, pool, .. }: &mut ConsoleState, dice: &mut impl Dice) -> Piece {
    let mut piece = pool.pick(dice);
    let mut failed = 0;
    while failed < 6 && recent.contains(&piece) {
        pool.overwrite(piece);
        failed += 1;
        piece = pool.pick(dice);
    }
    let place = pool.waiting.iter().position(|&waiting| waiting == piece).unwrap_or(0);
    pool.waiting[place..].rotate_left(1);
    pool.dealt |= 1 << piece as u8;
    // The arcade machine's bug.
    let skipped = place == 0 && failed > 0 && pool.dealt == ALL_DEALT;
    if !skipped {
        pool.overwrite(piece);
    }
    piece
}

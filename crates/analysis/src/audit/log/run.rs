//! One game or player's part of a log, packed small.

use integer_encoding::VarInt;

#[derive(Clone, Debug, Default)]
pub struct Run {
    /// For each entry, its number and the rows from the entry before, as varints.
    bytes: Vec<u8>,
    length: usize,
    last_row: u64,
    /// The number of each setting in turn, and the entries that it lasted for.
    stretches: Vec<(u32, usize)>,
}

impl Run {
    /// `entry` is the number of a value or of a haul.
    #[inline]
    pub fn push(&mut self, entry: u32, row: u64, setting: u32) {
        if self.bytes.capacity() - self.bytes.len() < 16 {
            // Doubling would waste too much across many runs.
            self.bytes.reserve_exact(16 + self.bytes.len() / 4);
        }
        let mut buffer = [0; 16];
        let length = entry.encode_var(&mut buffer);
        let rows = row.wrapping_sub(self.last_row).cast_signed();
        let length = length + rows.encode_var(&mut buffer[length..]);
        self.bytes.extend_from_slice(&buffer[..length]);
        self.length += 1;
        self.last_row = row;
        match self.stretches.last_mut() {
            Some((latest, length)) if *latest == setting => *length += 1,
            _ => self.stretches.push((setting, 1)),
        }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn stretches(&self) -> &[(u32, usize)] {
        &self.stretches
    }

    /// Each entry and its row, as they were pushed.
    pub fn entries(&self) -> impl Iterator<Item = (u32, u64)> {
        let mut rest = &self.bytes[..];
        let mut row = 0u64;
        std::iter::from_fn(move || {
            let (entry, first) = u32::decode_var(rest)?;
            let (rows, second) = i64::decode_var(&rest[first..])?;
            rest = &rest[first + second..];
            row = row.wrapping_add_signed(rows);
            Some((entry, row))
        })
    }
}

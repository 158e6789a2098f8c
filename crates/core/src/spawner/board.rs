use crate::Dice;
use alloc::vec;
use alloc::vec::Vec;

/// Something on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Object {
    /// Its position in the table's items.
    pub item: usize,
    /// The tick on which it leaves.
    pub leaves: u64,
}

/// The slots. Objects with one lifetime leave in the order they came, so each lifetime has a queue.
#[derive(Clone, Debug)]
pub(super) struct Board {
    slots: Vec<Option<Object>>,
    free: Vec<u32>,
    /// Rings of neighbours: a link for each slot, and then one to anchor each queue.
    links: Vec<Links>,
}

#[derive(Clone, Copy, Debug)]
struct Links {
    before: usize,
    after: usize,
}

impl Board {
    pub fn new(slots: usize, queues: usize) -> Self {
        let links = (0..slots + queues).map(|own| Links { before: own, after: own }).collect();
        Self { slots: vec![None; slots], free: (0..slots as u32).collect(), links }
    }

    pub fn slots(&self) -> &[Option<Object>] {
        &self.slots
    }

    pub fn free(&self) -> &[u32] {
        &self.free
    }

    pub fn is_full(&self) -> bool {
        self.free.is_empty()
    }

    /// Puts an object in a free slot, picked uniformly.
    pub fn place(&mut self, object: Object, queue: usize, dice: &mut impl Dice) -> usize {
        let slot = self.free.swap_remove(dice.index(self.free.len())) as usize;
        self.put(slot, object, queue);
        slot
    }

    /// Fills a slot, leaving the list of free ones to the caller.
    pub fn put(&mut self, slot: usize, object: Object, queue: usize) {
        let anchor = self.slots.len() + queue;
        let last = self.links[anchor].before;
        self.slots[slot] = Some(object);
        self.links[slot] = Links { before: last, after: anchor };
        self.links[last].after = slot;
        self.links[anchor].before = slot;
    }

    /// Lists the empty slots: first as in `order`, and then any that it leaves out.
    pub fn list_free(&mut self, order: &[u32]) {
        let mut unlisted: Vec<bool> = self.slots.iter().map(Option::is_none).collect();
        let slots = order.iter().copied().chain(0..self.slots.len() as u32);
        self.free.clear();
        self.free
            .extend(slots.filter(|&s| unlisted.get_mut(s as usize).is_some_and(core::mem::take)));
    }

    pub fn remove(&mut self, slot: usize) -> Option<Object> {
        let object = self.slots.get_mut(slot)?.take()?;
        let Links { before, after } = self.links[slot];
        self.links[before].after = after;
        self.links[after].before = before;
        self.free.push(slot as u32);
        Some(object)
    }

    /// Removes every object whose time is up.
    pub fn expire(&mut self, tick: u64, mut on_leaving: impl FnMut(usize, usize)) {
        for anchor in self.slots.len()..self.links.len() {
            while let Some((slot, object)) = self.oldest(anchor).filter(|(_, o)| o.leaves <= tick) {
                self.remove(slot);
                on_leaving(slot, object.item);
            }
        }
    }

    pub fn next_expiry(&self) -> Option<u64> {
        (self.slots.len()..self.links.len()).filter_map(|a| Some(self.oldest(a)?.1.leaves)).min()
    }

    fn oldest(&self, anchor: usize) -> Option<(usize, Object)> {
        let slot = self.links[anchor].after;
        Some((slot, (*self.slots.get(slot)?)?))
    }
}
